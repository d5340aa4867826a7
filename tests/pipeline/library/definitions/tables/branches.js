const { days } = require("includes/loans");

for (const branch of ["north", "south"]) {
  publish(branch, { type: "table", schema: "branches", description: `The ${branch} branch` }).query(
    ctx => `SELECT loan_id, ${days("lent_on", "DATE '2026-04-01'")} AS age
            FROM ${ctx.ref("loans")} WHERE branch = '${branch}'`);
}

const days = (from, to) => `DATE_DIFF(${to}, ${from}, DAY)`;
const columns = { loan_id: "The number on the slip", lent_on: "When the book left" };

module.exports = { days, columns };

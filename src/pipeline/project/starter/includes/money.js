// Every file in includes/ is a global of its own name, so SQLX can call money.fromCents().
const fromCents = column => `CAST(${column} AS NUMERIC) / 100`;

module.exports = { fromCents };

// The weather table keeps tenths, in one row for each kind of reading.
const reading = (element) => `MAX(IF(element = '${element}', value / 10, NULL))`;

module.exports = { reading };

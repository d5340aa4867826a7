// Numbers, sizes, times and prices as people read them.
type Amount = number | string;

const DOLLARS_PER_TEBIBYTE = 6.25;
const MEBIBYTE = 2 ** 20;

export const count = (amount: Amount) => Number(amount).toLocaleString("en-US");
export const counted = (amount: Amount, noun: string) =>
  `${count(amount)} ${noun}${Number(amount) === 1 ? "" : "s"}`;

export function bytes(amount: Amount): string {
  const power = Math.min(Math.floor(Math.log2(Math.max(Number(amount), 1)) / 10), 4);
  const unit = ["B", "KiB", "MiB", "GiB", "TiB"][power] ?? "";
  return `${(Number(amount) / 1024 ** power).toFixed(power === 0 ? 0 : 1)} ${unit}`;
}

/** BigQuery's on-demand price in the US, which bills whole mebibytes, and ten for each table. */
export function price(amount: Amount, tableCount = 1): string {
  if (Number(amount) === 0) return "$0";
  const mebibytes = Math.max(Math.ceil(Number(amount) / MEBIBYTE), 10 * tableCount);
  const dollars = (mebibytes / MEBIBYTE) * DOLLARS_PER_TEBIBYTE;
  return `$${dollars < 0.01 ? dollars.toPrecision(1) : dollars.toFixed(2)}`;
}

export function duration(millis: number): string {
  if (millis < 1000) return `${Math.round(millis)} ms`;
  if (millis < 60_000) return `${(millis / 1000).toFixed(1)} s`;
  return `${Math.floor(millis / 60_000)} min ${Math.floor(millis / 1000) % 60} s`;
}

export const elapsed = (start?: Amount, end?: Amount) =>
  start && end ? duration(Number(end) - Number(start)) : "";

export const time = (millis?: Amount) =>
  millis
    ? new Date(Number(millis)).toLocaleString(undefined, {
        dateStyle: "medium",
        timeStyle: "medium",
      })
    : "";

/** "CREATE_TABLE" gives "Create table". */
export const words = (constant: string) =>
  constant.charAt(0).toUpperCase() + constant.slice(1).toLowerCase().replaceAll("_", " ");

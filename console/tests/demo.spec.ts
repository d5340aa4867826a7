// Visits every screen of the demo. With SCREENSHOTS=DIR, it saves each in both themes.
import { expect, type Page } from "@playwright/test";
import { cells, newQuery, press, showTab, test } from "./fixtures";

test.use({ command: ["demo", "--no-browser"] });

async function look(page: Page, name: string) {
  await expect(page.getByLabel("Loading")).toHaveCount(0);
  await expect(page.getByRole("alert")).toHaveCount(0);
  const folder = process.env.SCREENSHOTS;
  if (!folder) return;
  for (const theme of ["dark", "light"]) {
    await page.getByLabel(`Use the ${theme} theme`).dispatchEvent("click");
    await page.waitForTimeout(200);
    await page.screenshot({ path: `${folder}/${name}-${theme}.png` });
  }
}

async function runExample(page: Page, name: string) {
  await press(page, name);
  await press(page, "Run");
  await expect(page.getByRole("tab", { name: "Rows", exact: true })).toBeVisible();
}

test("the example queries run", async ({ page }) => {
  await expect(page.getByText("Demo: all data is made up")).toBeVisible();
  await expect(page.getByRole("heading", { name: "Examples" })).toBeVisible();
  await look(page, "welcome");
  await runExample(page, "Downloads by day");
  await expect(cells(page).first()).toHaveText("2022-01-01");
  await look(page, "rows");
  await showTab(page, "Chart");
  await expect(page.getByRole("img", { name: "downloads by day" })).toBeVisible();
  await look(page, "chart");
  await showTab(page, "Plan");
  await expect(page.locator(".node").first()).toContainText(/Read[\d,]+ rows · [\d.]+ ms/);
  await look(page, "plan");
  await runExample(page, "Nested values");
  await cells(page).nth(2).click();
  await expect(page.getByLabel("Value", { exact: true })).toContainText('"installer": {');
  await look(page, "nested");
  await runExample(page, "A script");
  await expect(page.getByRole("list", { name: "Statements" }).getByRole("button")).toHaveCount(3);
  await look(page, "script");
  await runExample(page, "Top packages");
  await expect(page.getByRole("img", { name: "downloads by day" })).toHaveAttribute("src", /svg/);
  await look(page, "fugue");
  await newQuery(page, "SELECT name, ");
  await page.keyboard.type("regexp_");
  await expect(page.getByRole("option", { name: "REGEXP_CONTAINS" })).toBeVisible();
  await look(page, "completion");
  await page.getByRole("link", { name: "Jobs" }).click();
  await page.getByRole("row", { name: "APPROX_TOP_COUNT" }).click();
  await expect(page.getByRole("complementary")).toContainText("pypi.simple_requests");
  await look(page, "jobs");
  await page.goBack();
  await runExample(page, "Gifts by party");
  await expect(page.getByRole("gridcell", { name: "Green Party" })).toBeVisible();
  await look(page, "legacy");
});

test("tables, buckets and the example pipeline can be browsed", async ({ page }) => {
  await press(page, "simple_requests");
  await expect(page.getByRole("row", { name: "installer" })).toContainText(
    "The program that asked",
  );
  await look(page, "schema");
  await showTab(page, "Details");
  await expect(page.getByText("timestamp, by day")).toBeVisible();
  await look(page, "details");
  await press(page, "your-bucket");
  await press(page, "datasets/");
  await look(page, "bucket");
  await press(page, "Make a table");
  await expect(page.getByLabel("Type of column 3")).toHaveValue("DATE");
  await look(page, "add-file");
  await press(page, "Cancel");
  await page.getByLabel("Search the explorer").fill("TRIPS");
  await expect(page.locator(".leaf")).toHaveText(["citibike_trips"]);

  await page.getByRole("link", { name: "Pipelines" }).click();
  await press(page, "Run all");
  await press(page, "Start");
  await expect(page.locator(".node > [data-state=SUCCEEDED]")).toHaveCount(4);
  await look(page, "graph");
  await press(page, "daily_weather.sqlx");
  await expect(page.getByLabel("Compiled SQL")).toContainText("'PRCP'");
  await look(page, "file");
  await showTab(page, "Preview");
  await expect(cells(page).first()).toContainText("2020-");
  await look(page, "file-preview");
  await showTab(page, "Runs");
  await page.getByText("local.rides.trips_by_sky", { exact: true }).click();
  await look(page, "runs");
  await press(page, "Create schedule");
  await look(page, "new-schedule");
  await press(page, "Create");
  await expect(page.getByRole("row", { name: "0 6 * * *" })).toBeVisible();
  await look(page, "schedules");
});

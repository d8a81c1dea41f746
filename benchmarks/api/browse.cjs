// Opens a page in Chromium, waits until its title is "done", and saves the traffic as a HAR.
const { chromium } = require("playwright-core");

async function main() {
  const [executablePath, url, path] = process.argv.slice(2);
  const args = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
  const browser = await chromium.launch({ executablePath, args });
  const context = await browser.newContext({ recordHar: { path } });
  const page = await context.newPage();
  await page.goto(url);
  await page.waitForFunction("document.title === 'done'");
  await page.waitForLoadState("networkidle");
  await context.close();
  await browser.close();
}

main();

// The README's picture: a table has been given a back, and the news is spreading.
import { finish, idle, launch, newPage, play, step, type, visit } from "./browser.ts";

const browser = await launch();
try {
  const page = await newPage(browser, { viewport: { width: 1100, height: 680 } });
  await visit(page, await play());
  await step(page, 24);
  await type(page, "Enter ArrowUp ArrowUp ArrowUp ArrowUp e Enter");
  await type(page, "ArrowLeft ArrowLeft ArrowLeft ArrowLeft e e e e Shift+Enter f 5");
  await step(page, 9);
  await page.mouse.click(400, 332);
  await idle(page);
  await page.mouse.click(0, 0);
  await page.screenshot({ path: process.argv[2] });
} finally {
  await finish(browser);
}

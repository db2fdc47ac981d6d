// Working GraphiQL's editors, which draw only the lines that are in view.

export async function graphiqlIsReady(page) {
  await page.getByText(/^\d+ types$/).waitFor();
  await page.locator(".result-window .view-lines").waitFor();
}

/** Gives one of the editors new text, if there is any, and returns what it holds. */
export const editorText = (page, file, text) =>
  page.evaluate(
    ([file, text]) => {
      const model = globalThis.__MONACO.editor.getModels().find(({ uri }) => uri.path.endsWith(file));
      if (text !== undefined) model.setValue(text);
      return model.getValue();
    },
    [file, text],
  );

/** Presses Run, and returns what the result pane then shows. */
export async function run(page) {
  await editorText(page, "response.json", "");
  await page.locator(".result-window .view-lines", { hasNotText: "{" }).waitFor();
  await page.getByRole("button", { name: "Run operation" }).click();
  await page.locator(".result-window .view-lines", { hasText: "{" }).waitFor();
  return JSON.parse(await editorText(page, "response.json"));
}

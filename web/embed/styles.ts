// Gives an embed's shadow root its styles.

const sheets = new Map<string, CSSStyleSheet>();

/** Constructed style sheets are parsed once for all embeds, and a content security policy does not block them. */
export function adoptStyles(root: ShadowRoot, ...styles: string[]): void {
  for (const css of styles) {
    let sheet = sheets.get(css);
    if (!sheet) {
      sheet = new CSSStyleSheet();
      sheet.replaceSync(css);
      sheets.set(css, sheet);
    }
    if (!root.adoptedStyleSheets.includes(sheet)) root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
  }
}

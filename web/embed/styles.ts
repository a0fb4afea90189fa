const sheets = new Map<string, CSSStyleSheet>();

/** Adds styles to a shadow root. Constructed sheets are parsed once for all embeds, and need no `style-src`. */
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

// Converts positions between the editor, which counts a CRLF as one character, and the file's own text, which the
// engine and the workspace use.

export function toEditorPosition(text: string, offset: number): number {
  let position = Math.min(offset, text.length);
  for (let at = text.indexOf("\r\n"); at >= 0 && at < offset; at = text.indexOf("\r\n", at + 2)) {
    position--;
  }
  return position;
}

export function toTextOffset(text: string, position: number): number {
  let offset = position;
  for (let at = text.indexOf("\r\n"); at >= 0 && at < offset; at = text.indexOf("\r\n", at + 2)) {
    offset++;
  }
  return offset;
}

// Decides whether the workspace holds a file as text or as bytes.

import type { Engine } from "../../engine";
import type { Content } from "./workspace";

const UTF_8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/**
 * A file as the workspace holds it. Functions such as `filemd5` must see the bytes untouched, so a file is a string
 * only if that string encodes to the same bytes. The exception is a source file in another encoding, which the engine
 * decodes so that it can be edited.
 */
export async function contentOf(engine: Engine, path: string, bytes: Uint8Array): Promise<Content> {
  return (bytes.includes(0) ? undefined : asUtf8(bytes)) ?? (await engine.decodeSource(path, bytes)) ?? bytes;
}

function asUtf8(bytes: Uint8Array): string | undefined {
  try {
    return UTF_8.decode(bytes);
  } catch {
    return undefined;
  }
}

/**
 * Whether a file that starts with these bytes is binary. UTF-16 text has zero bytes too, but starts with a byte order
 * mark.
 */
export function isBinary(start: Uint8Array): boolean {
  const hasUtf16Mark = (start[0] === 0xff && start[1] === 0xfe) || (start[0] === 0xfe && start[1] === 0xff);
  return start.includes(0) && !hasUtf16Mark;
}

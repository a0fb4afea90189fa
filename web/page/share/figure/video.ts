// Encodes a figure as a video, with the browser's own codecs. It is loaded only when one is asked for.

import {
  BufferTarget,
  CanvasSource,
  canEncodeVideo,
  Mp4OutputFormat,
  Output,
  Quality,
  WebMOutputFormat,
} from "mediabunny";
import { framesOf } from "../../../viewer/figure/playback";
import { type Film, paintFrame } from "./film";

const FRAME_RATE = 25;
/** A video is enlarged up to this size, so that its text stays sharp on a projector. */
const LARGEST = { width: 1920, height: 1080, ratio: 2 };
const CONTAINERS = {
  mp4: { Format: Mp4OutputFormat, codec: "avc", name: "H.264" },
  webm: { Format: WebMOutputFormat, codec: "vp9", name: "VP9" },
} as const;

export async function encodeVideo(film: Film, container: keyof typeof CONTAINERS): Promise<Blob> {
  const { width, height, playback } = film.figure;
  const { Format, codec, name } = CONTAINERS[container];
  const ratio = Math.max(1, Math.min(LARGEST.ratio, LARGEST.width / width, LARGEST.height / height));
  const frames = framesOf(playback, 1000 / FRAME_RATE);
  const canvas = document.createElement("canvas");
  paintFrame(film, canvas, ratio, frames[0]);

  const quality = new Quality("high");
  if (!(await canEncodeVideo(codec, { width: canvas.width, height: canvas.height, quality }))) {
    throw new Error(`This browser cannot encode ${name} video of that size here. Choose another format.`);
  }

  const output = new Output({ format: new Format(), target: new BufferTarget() });
  const source = new CanvasSource(canvas, { codec, quality });
  output.addVideoTrack(source, { frameRate: FRAME_RATE });
  await output.start();

  try {
    // Slide programs and editors expect a constant frame rate, so a pause repeats its frame.
    const count = Math.round((playback.loopMs * FRAME_RATE) / 1000);
    for (let [nth, shown] = [0, 0]; nth < count; nth++) {
      const painted = shown;
      while (frames[shown + 1]?.startMs <= ((nth + 0.5) * 1000) / FRAME_RATE) shown++;
      if (shown !== painted) paintFrame(film, canvas, ratio, frames[shown]);
      await source.add(nth / FRAME_RATE, 1 / FRAME_RATE);
      await film.report((nth + 1) / count);
    }
  } catch (error) {
    await output.cancel();
    throw error;
  }

  await output.finalize();
  return new Blob([output.target.buffer as ArrayBuffer], { type: output.format.mimeType });
}

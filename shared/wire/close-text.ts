const MAX_REASON_BYTES = 123;

/** A close frame's reason: the name, then a sentence for people, cut to what the frame can carry. */
export function closeText(reason: string, message: string): string {
  const text = `${reason}: ${message}`;
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(MAX_REASON_BYTES)).read);
}

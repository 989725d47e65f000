const MAX_LENGTH = 2048;
const SCHEMES = ['http:', 'https:', 'blob:', 'data:'];
/** A part of a path that leads up, in any spelling that a browser or a server may decode. */
const UPWARDS = /(^|[/\\]|%2f|%5c)(\.|%2e){2}([/\\?#]|%2f|%5c|$)/i;
/** A game's own URL may start by going up. */
const LEADING = /^(\.\.?\/)+/;

/** A player's text is often part of a URL, and must not lead it out of the folder or the site that the game chose. */
export function modelUrl(text: string): URL {
  if (!text.startsWith('data:')) {
    if (text.length > MAX_LENGTH) throw new Error(`its URL has over ${MAX_LENGTH} characters`);
    // A browser drops tabs, line ends and outer spaces, so they could hide the rest.
    if (/\p{Cc}/u.test(text) || text !== text.trim()) throw new Error('its URL has control codes or outer spaces');
    if (UPWARDS.test(text.replace(LEADING, ''))) throw new Error('its URL has ".." inside it');
    if (/^[/\\]{2}/.test(text)) throw new Error('its URL names another site with no scheme');
  }
  const url = new URL(text, globalThis.document?.baseURI ?? globalThis.location?.href);
  if (!SCHEMES.includes(url.protocol)) throw new Error(`its URL starts with "${url.protocol}"`);
  return url;
}

/** A model may name only files in or under its own folder, so it cannot make viewers call another site. */
export function partUrl(uri: string, model: URL): URL {
  const folder = model.protocol.startsWith('http') ? new URL('.', model).href : null;
  const url = folder && !UPWARDS.test(uri) ? new URL(uri, folder) : null;
  if (url?.href.startsWith(folder as string)) return url;
  throw new Error(`it names a file outside its own folder, ${JSON.stringify(uri.slice(0, 100))}`);
}

import { bundlePage, loadedToGrab, readmePage } from '../../support/download.ts';
import { installPeer, PEER_FOLDER } from './duel.ts';

const bytesOf = (files) => files.reduce((sum, { bytes }) => sum + bytes, 0);

export async function bundle() {
  installPeer();
  const loaded = await loadedToGrab(await bundlePage(readmePage(), { splitting: true }));
  return {
    sdk: bytesOf(loaded),
    files: loaded.length,
    oneFile: bytesOf(await bundlePage(readmePage())),
    peer: bytesOf(await bundlePage("export { Client } from '@colyseus/sdk';", { resolveDir: PEER_FOLDER })),
  };
}

import { execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { delimiter, join } from 'node:path';
import { vi } from 'vitest';

/** The speech repeats after this long, so any stretch of that length holds all of it. */
export const LOOP_SECONDS = 0.5;

/** Whether a program is there. If not, what needs it is skipped loudly, or fails in CI. */
export function hasProgram(program, debianPackage, neededBy) {
  if ((process.env.PATH ?? '').split(delimiter).some((folder) => existsSync(join(folder, program)))) return true;
  const cause = `${program} is not on PATH. Debian has it in the package ${debianPackage}.`;
  if (process.env.CI) throw new Error(cause);
  process.stderr.write(`\n${'!'.repeat(80)}\nTESTS SKIPPED: ${neededBy}\n${cause}\n${'!'.repeat(80)}\n\n`);
  return false;
}

/** Writes a WAV file of speech, for Chromium to play as its microphone. */
export function writeSpeech(folder) {
  const file = join(folder, 'speech.wav');
  execFileSync('espeak-ng', ['-s', '220', '-w', file, 'hello everyone in here']);
  const wav = readFileSync(file);
  const bytes = 2 * Math.round(LOOP_SECONDS * wav.readUInt32LE(24));
  wav.writeUInt32LE(36 + bytes, 4);
  wav.writeUInt32LE(bytes, 40);
  writeFileSync(file, wav.subarray(0, 44 + bytes));
  return file;
}

/** Starts coturn, listening on loopback and relaying only to it. */
export async function startCoturn(folder) {
  const probe = createSocket('udp4').bind(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  probe.close();
  const secret = randomUUID();
  const options = [
    `-n --listening-ip=127.0.0.1 --relay-ip=127.0.0.1 --listening-port=${port} --realm=test --relay-threads=1`,
    `--use-auth-secret --static-auth-secret=${secret} --no-tls --no-dtls --no-cli --no-multicast-peers`,
    '--allow-loopback-peers --denied-peer-ip=0.0.0.0-255.255.255.255 --allowed-peer-ip=127.0.0.1 --log-file=stdout',
  ].flatMap((line) => line.split(' '));
  const files = [`--pidfile=${join(folder, 'turn.pid')}`, `--db=${join(folder, 'turn.db')}`];
  const child = spawn('turnserver', [...options, ...files], { stdio: 'ignore' });
  await vi.waitFor(async () => {
    const socket = connect(port, '127.0.0.1');
    await once(socket, 'connect').finally(() => socket.destroy());
  }, 15_000);
  return { url: `turn:127.0.0.1:${port}?transport=udp`, secret, stop: () => child.kill('SIGKILL') };
}

/** Chromium's switches for a microphone that plays a file, and for WebRTC that needs no network but loopback. */
export const microphoneArgs = (file) => [
  '--use-fake-device-for-media-stream',
  '--use-fake-ui-for-media-stream',
  ...(file ? [`--use-file-for-fake-audio-capture=${file}`] : []),
  '--allow-loopback-in-peer-connection',
  '--autoplay-policy=no-user-gesture-required',
  // Otherwise it announces its addresses by multicast.
  '--disable-features=WebRtcHideLocalIpsWithMdns',
];

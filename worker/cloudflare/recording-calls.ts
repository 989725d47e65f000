import type { Outcome } from '../room/host/driver.ts';
import type { RoomCalls } from './bindings.ts';
import type { Host } from './host.ts';

const MAX_WAIT_MS = 5000;
const POLL_MS = 20;

/** A room's answers to the admin routes for recordings. */
export function recordingCalls(host: Host): Pick<RoomCalls, 'startRecording' | 'stopRecording' | 'discardRecording'> {
  async function uploaded<Value>(value: Value): Promise<Value> {
    for (let waitedMs = 0; host.core?.isUploading && waitedMs < MAX_WAIT_MS; waitedMs += POLL_MS)
      await scheduler.wait(POLL_MS);
    return value;
  }

  return {
    startRecording(): Promise<Outcome<string | null>> {
      const ran = host.run((core, nowMs): Outcome<string | null> => {
        if (host.io.rows.isEmpty()) return { value: null };
        core.start(nowMs);
        // A refusal must not pass for a failure of the room.
        try {
          return { value: core.open(nowMs).startRecording() };
        } catch (error) {
          return { problem: (error as Error).message };
        }
      });
      return uploaded('value' in ran ? ran.value : ran);
    },

    stopRecording: () =>
      uploaded(
        host.run((core, nowMs) => {
          const room = core.open(nowMs);
          const id = room.recording;
          room.stopRecording();
          return id;
        }),
      ),

    async discardRecording(id): Promise<void> {
      await uploaded(host.run((core, nowMs) => core.discardRecording(id, nowMs)));
    },
  };
}

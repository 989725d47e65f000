export const FRAME_MS: number = 1000 / 90;
/** Starts are spread over a whole tick, since real players' frames keep no step with the room's or each other's. */
const SPREAD_MS = 3 * FRAME_MS;

export interface FrameLoop {
  /** Frames that were dropped because this process was too busy, as a share of all that were due. */
  readonly droppedShare: number;
  /** Starts that count afresh. */
  recount(): void;
  stop(): void;
}

/** Calls each player 90 times a second, with the time that the frame was due. */
export function startFrames(players: readonly ((seconds: number) => void)[]): FrameLoop {
  const startMs = performance.now();
  const clocks = players.map((onFrame, i) => ({
    onFrame,
    frame: 0,
    firstMs: startMs + (SPREAD_MS * i) / players.length,
  }));
  const dueMs = ({ firstMs, frame }: (typeof clocks)[number]): number => firstMs + frame * FRAME_MS;
  let [shown, dropped] = [0, 0];
  let timer = players.length > 0 ? setTimeout(runDue) : undefined;

  function runDue(): void {
    for (const clock of clocks) {
      const lateMs = performance.now() - dueMs(clock);
      if (lateMs < 0) continue;
      const missed = Math.floor(lateMs / FRAME_MS);
      dropped += missed;
      shown++;
      clock.frame += missed;
      clock.onFrame((clock.frame++ * FRAME_MS) / 1000);
    }
    timer = setTimeout(runDue, Math.max(0, Math.min(...clocks.map(dueMs)) - performance.now()));
  }

  return {
    get droppedShare(): number {
      return dropped / (shown + dropped || 1);
    },
    recount(): void {
      [shown, dropped] = [0, 0];
    },
    stop: () => clearTimeout(timer),
  };
}

import { Input } from './input.ts';
import { Prediction } from './prediction.ts';
import { RenderPoses } from './render/render-poses.ts';
import { Sender } from './sender.ts';
import { ClientState } from './state.ts';

/**
 * The core: a client's state, and the services that every mechanic builds on. It names no mechanic, reads no clock and
 * does no I/O: a shell sets `nowMs` and sends `sender.outgoing`.
 */
export class Client extends ClientState {
  readonly input = new Input(this);
  readonly sender = new Sender(this, this.input);
  readonly renderPoses = new RenderPoses(this);
  readonly prediction = new Prediction(this, this.sender, this.renderPoses);

  /** Runs something at the current time and sends what it leads to. Game code may call back in at any moment. */
  reenter: <Result>(action: () => Result) => Result = (action) => action();

  /** Runs one of the game's requests. It is judged by this frame's poses, even if `update` has not run yet. */
  act<Result>(action: () => Result): Result {
    return this.reenter(() => {
      this.input.judge();
      for (const { held } of this.me.sources) if (held) this.renderPoses.redraw(held, false);
      return action();
    });
  }
}

import { simulate } from 'handhold/testing';
import { showRoom } from 'handhold/three';
import { Group, PerspectiveCamera, Scene, Vector3 } from 'three';
import { rules } from '../../../demo/rules.ts';
import { world } from '../../../demo/world.ts';
import { besideShutRoom } from '../../support/shut-room.ts';

const WIDTH = 1280;
const HEIGHT = 720;

/** A room, by default the demo's, played through pages that have a mouse and a keyboard but draw nothing. */
export async function openDesks(latencyMs = 40, frameHz = 90, game = { world, rules }, linked = false) {
  const sim = linked
    ? await besideShutRoom(game.world, game.rules)
    : await simulate(game.world, { rules: game.rules, tasks: game.tasks, seed: 1, frameHz });
  const views = [];
  const run = (ms, each?) =>
    sim.run(ms, (nowMs) => {
      each?.();
      for (const view of views) view.update(nowMs);
    });

  /** A null `place` leaves the player at the spawn point. */
  async function sit(place, options = {}) {
    const room = await sim.join({ latencyMs });
    const page = new EventTarget();
    const canvas = Object.assign(new EventTarget(), {
      style: {},
      ownerDocument: { defaultView: page },
      getBoundingClientRect: () => ({ left: 0, top: 0, width: WIDTH, height: HEIGHT }),
    });
    const scene = new Scene();
    const camera = new PerspectiveCamera(62, WIDTH / HEIGHT, 0.05, 100);
    const renderer = { domElement: canvas, xr: { isPresenting: false } } as never;
    const view = showRoom(room, { renderer, scene, camera, avatar: () => ({ head: new Group() }), ...options });
    const refusals = [];
    room.on('rejected', ({ reason }) => refusals.push(reason));
    views.push(view);
    if (place)
      sim.server.players.get(room.me.id).teleport({ position: [place[0], 0, place[1]], rotation: [0, 0, 0, 1] });
    camera.rotation.x = -0.3;
    await run(500);

    const mouse = { clientX: WIDTH / 2, clientY: HEIGHT / 2, button: 0 };
    const fire = (target, type, fields = {}) => target.dispatchEvent(Object.assign(new Event(type), mouse, fields));
    const desk = {
      room,
      view,
      scene,
      refusals,
      /** Puts the cursor over an object, or over a point in the room. */
      hover(target, fields?) {
        const point = typeof target === 'string' ? room.objects.get(target).position : target;
        const onScreen = new Vector3().fromArray(point).project(camera);
        mouse.clientX = ((onScreen.x + 1) * WIDTH) / 2;
        mouse.clientY = ((1 - onScreen.y) * HEIGHT) / 2;
        fire(page, 'pointermove', fields);
      },
      nudge(right, down, fields?) {
        mouse.clientX += right;
        mouse.clientY += down;
        fire(page, 'pointermove', fields);
      },
      down: () => fire(canvas, 'pointerdown'),
      up: () => fire(page, 'pointerup'),
      /** `type` is `down`, `move` or `up`, at the mouse's place plus some pixels. */
      finger: (type, right = 0, pointerId = 1) =>
        fire(type === 'down' ? canvas : page, `pointer${type}`, {
          pointerType: 'touch',
          pointerId,
          clientX: mouse.clientX + right,
        }),
      wheel: (deltaY) => fire(canvas, 'wheel', { deltaY }),
      blur: () => fire(page, 'blur'),
      async click(target, holdMs = 60) {
        desk.hover(target);
        await run(300);
        desk.down();
        await run(holdMs);
        desk.up();
        await run(600);
      },
      press: (code, down) => fire(page, down ? 'keydown' : 'keyup', { code }),
      async key(code, holdMs = 50) {
        fire(page, 'keydown', { code });
        await run(holdMs);
        fire(page, 'keyup', { code });
        await run(600);
      },
    };
    return desk;
  }
  return { sim, run, sit, server: (id) => sim.server.objects.get(id) };
}

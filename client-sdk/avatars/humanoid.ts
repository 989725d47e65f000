import { Group, type Sprite } from 'three';
import type { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import type { World } from '../../shared/api/definition.ts';
import type { Player } from '../../shared/api/views.ts';
import { expected } from '../../shared/world/basic-fields.ts';
import { ease } from '../body/limb.ts';
import { PlayerBody } from '../body/player-body.ts';
import { Stature } from '../body/stature.ts';
import type { Avatar, AvatarFrame } from '../three/avatars.ts';
import { isHolding } from './holding.ts';
import type { Model } from './model.ts';
import { type Loan, Models } from './models.ts';
import { Rig } from './rig.ts';

/** A model that breaks a limit leaves the default avatar, with a warning in the console. */
export interface HumanoidOptions {
  /** Of a model and the files that it names. Default 25,000,000. */
  readonly maxBytes?: number;
  /** Default 100,000. */
  readonly maxTriangles?: number;
  /** For the download, and again for making it ready to draw. Default 30,000. */
  readonly timeoutMs?: number;
  /** Called with each model's loader, to give it decoders for Draco, meshopt or KTX2. */
  readonly configure?: (loader: GLTFLoader) => void;
}

type UrlOf = (player: unknown) => unknown;

const DEFAULTS = { maxBytes: 25_000_000, maxTriangles: 100_000, timeoutMs: 30_000 };
/** A URL may depend on more than the player's data. */
const ASK_SECONDS = 0.5;
/** How far a model's arms are drawn out to reach the player's hands. One's own always get there. */
const MAX_STRETCH = 1.25;
const LABEL_GAP = 0.14;

/**
 * Makes `showRoom`'s `avatar` option, which draws each player as a VRM or a rigged glTF. `urlOf` is asked again when
 * the player's data changes, and twice a second. With null, and until a model is ready, they have the default avatar.
 */
export function humanoidAvatars<W extends World = World>(
  urlOf: (player: Player<W>) => string | URL | null | undefined,
  options: HumanoidOptions = {},
): (player: Player<W>, plain: () => Avatar) => Avatar {
  if (typeof urlOf !== 'function') expected('humanoidAvatars', "a function that gives a player's URL", urlOf);
  const limits = { ...DEFAULTS };
  for (const name of Object.keys(DEFAULTS) as (keyof typeof DEFAULTS)[]) {
    const value = options[name] ?? DEFAULTS[name];
    limits[name] = typeof value === 'number' && value > 0 ? value : expected(name, 'a number above 0', value);
  }
  const models = new Models({ ...limits, configure: options.configure });
  return (_player, plain) => humanoid(plain(), urlOf as UrlOf, models);
}

function humanoid(plain: Avatar, urlOf: UrlOf, models: Models): Avatar {
  const root = new Group();
  const stature = new Stature();
  const figure = plain.body?.children.filter((part) => !(part as Sprite).isSprite) ?? [];
  const labelHeight = plain.body?.children.find((part) => (part as Sprite).isSprite)?.position.y ?? 0;
  let url = '';
  let wearer: Player | null = null;
  let loan: Loan | null = null;
  let worn: { readonly rig: Rig; readonly solver: PlayerBody } | null = null;
  let askedWith: unknown;
  let sinceAsked = 0;
  let voice = 0;
  let mouth = 0;

  function ask(player: Player): string {
    try {
      return String(urlOf(player) ?? '');
    } catch (error) {
      models.warn('for a player', error);
      return '';
    }
  }

  function takeOff(): void {
    worn?.rig.dispose();
    loan?.end();
    worn = loan = null;
    for (const part of figure) part.visible = true;
    raiseLabel(labelHeight);
  }

  function change(next: string, frame: AvatarFrame): void {
    const { room, player } = frame;
    const isOwn = player.id === room.me?.id;
    const wear = (model: Model): void => {
      const solver = new PlayerBody(room, player, model.build, stature);
      const rig = new Rig(model, solver.body, isOwn);
      if (rig.isEmpty) return rig.dispose();
      worn = { rig, solver };
      for (const arm of solver.body.arms) arm.stretch = isOwn ? Infinity : MAX_STRETCH;
      // It has no pose until the next frame.
      root.add(rig.root).visible = false;
    };
    // Borrowed first, so that a model which stays the same is not loaded again.
    const borrowed = next ? models.borrow(next, frame, wear) : null;
    takeOff();
    loan = borrowed;
    url = next;
    wearer = player;
  }

  /** The badges of a voice are sprites beside the name. */
  function raiseLabel(height: number): void {
    for (const part of plain.body?.children ?? []) if ((part as Sprite).isSprite) part.position.y = height;
  }

  return {
    ...plain,
    root,
    speak(level, muted): void {
      voice = muted ? 0 : level;
      plain.speak?.(level, muted);
    },
    update(frame): void {
      const { room, player, seconds } = frame;
      sinceAsked += seconds;
      if (player !== wearer || player.data !== askedWith || sinceAsked > ASK_SECONDS) {
        askedWith = player.data;
        sinceAsked = 0;
        const next = ask(player);
        if (next !== url || player !== wearer) change(next, frame);
      }
      // Someone in the same physical room has a real body to be seen, and keeps the default gloves.
      root.visible = !!worn && !player.away && !frame.colocated;
      if (!worn || !root.visible) return plain.update?.(frame);
      const { rig, solver } = worn;
      solver.update(seconds);
      mouth += (voice - mouth) * ease(seconds, voice > mouth ? 0.03 : 0.09);
      voice = 0;
      rig.pose(solver.scale, mouth);
      rig.hands[0].pose(room.joints(player.id, 'left'), isHolding(room, player, 'left'), seconds);
      rig.hands[1].pose(room.joints(player.id, 'right'), isHolding(room, player, 'right'), seconds);
      for (const part of figure) part.visible = false;
      const top = solver.body.head.position[1] + rig.aboveHead * solver.scale;
      raiseLabel(Math.max(labelHeight, top + LABEL_GAP - player.head.position[1]));
      if (plain.head) plain.head.visible = false;
      if (plain.left) plain.left.visible = false;
      if (plain.right) plain.right.visible = false;
    },
    dispose(): void {
      takeOff();
      plain.dispose?.();
    },
  };
}

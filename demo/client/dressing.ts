import type { Avatar, ViewOptions } from 'handhold/three';
import type { Object3D } from 'three';
import { holsterLoop } from '../stations/holster/look.ts';
import { robotAvatar } from '../stations/robot/look.ts';
import type { DemoWorld } from '../world.ts';
import { batched } from './batch.ts';
import { looks } from './looks.ts';
import type { ShownRoom } from './paint.ts';

/** How objects and players look, to players and spectators alike. */
export function dressing(room: ShownRoom): Pick<ViewOptions<DemoWorld>, 'mesh' | 'avatar'> {
  return {
    mesh(object): Object3D | undefined {
      const mesh = looks[object.kind]?.(object as never, room);
      return mesh && batched(mesh);
    },
    avatar(player, plain): Avatar {
      if (player.npc) return robotAvatar(plain());
      const avatar = plain();
      avatar.body?.add(holsterLoop());
      return avatar;
    },
  };
}

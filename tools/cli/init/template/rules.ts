import { defineRules } from 'handhold';
import { world } from './world.ts';

// Rules run only in the room, so no player can forge what they decide.
export const rules = defineRules(world, {
  onImpact(room, { object, other }) {
    if (object.kind !== 'ball' || other.kind !== 'pillar') return;
    room.setData({ score: room.data.score + 1 });
    object.move({ position: world.definition.objects.ball.position });
  },
});

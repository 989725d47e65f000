import { defineRules } from 'handhold';
import { world } from './world.ts';

const onTable = { position: world.definition.objects.ball.position };

// Rules run only in the room, so no player can forge what they decide.
export const rules = defineRules(world, {
  onImpact(room, { object, other }) {
    if (object.kind !== 'ball' || other.kind !== 'target') return;
    room.setData({ score: room.data.score + 1 });
    object.move(onTable);
  },
  // A ball that misses comes back too.
  onRest(_room, { object }) {
    if (object.kind === 'ball' && object.position[1] < 0.5) object.move(onTable);
  },
});

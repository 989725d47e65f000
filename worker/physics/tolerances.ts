/** In metres. Contacts are soft, so a gap or an overlap this small means nothing. */
export const SLOP = 0.001;
/** Bodies this near each other lie one on the other. */
export const TOUCHING: number = 3 * SLOP;
/** Rapier sees a contact from this far away, at the engine's unit of length. */
export const CONTACT_MARGIN: number = 5 * SLOP;
/** Bodies this near each other may meet in the next step, however slowly they move now. */
export const APPROACH: number = 20 * SLOP;
/**
 * A body stands slightly into its floor, where it would catch on the top of any wall below.
 * So a mesh is lowered by this much, and holds bodies off by as much.
 */
export const SKIN: number = SLOP;

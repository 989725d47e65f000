/** What a display shows. Keys in `prompt` are in square brackets. */
export interface Lines {
  readonly caption: string;
  readonly prompt: string;
  readonly notices: readonly string[];
  /** Of a hold, from 0 to 1, or null with none. */
  readonly progress: number | null;
}

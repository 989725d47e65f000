import type { Ink } from '../../api/strokes.ts';
import { MalformedError } from '../../wire/bits.ts';
import type { Codec } from '../../wire/codecs.ts';
import { expected, type Field, numberFrom } from '../../world/basic-fields.ts';
import { isPlainObject } from '../../world/json.ts';

export const DEFAULT_INK: Ink = { color: '#202020', width: 0.005 };
const WIDTH = { min: 0.001, max: 0.2, perMetre: 10_000 };

export const colorField: Field<string> = (value, path) =>
  typeof value === 'string' && /^#[\da-f]{6}$/i.test(value)
    ? value.toLowerCase()
    : expected(path, 'a colour such as "#ff8800"', value);

export const widthField: Field<number> = (value, path) =>
  Math.round(numberFrom(WIDTH.min, WIDTH.max)(value, path) * WIDTH.perMetre) / WIDTH.perMetre;

/** Checks the parts that are given, and lays them over an ink. */
export function inkWith(before: Ink, given: unknown, path: string): Ink {
  if (!isPlainObject(given)) return expected(path, 'an object with a color or a width', given);
  const { color = before.color, width = before.width, ...others } = given;
  for (const key in others) expected(path, 'only the keys color and width', key);
  return Object.freeze({ color: colorField(color, `${path}.color`), width: widthField(width, `${path}.width`) });
}

export const ink: Codec<Ink> = {
  write(writer, { color, width }): void {
    writer.write(Number.parseInt(color.slice(1), 16), 24);
    writer.writeUint(Math.round(width * WIDTH.perMetre));
  },
  read(reader): Ink {
    const color = `#${reader.read(24).toString(16).padStart(6, '0')}`;
    const width = reader.readUint() / WIDTH.perMetre;
    if (width < WIDTH.min || width > WIDTH.max) throw new MalformedError(`no line is ${width} wide`);
    return Object.freeze({ color, width });
  },
};

import { type Figure, PRICES } from './figures.ts';
import { amount, tableOf } from './table.ts';

function hourlyCost({ roomMessagesIn, relayMessagesIn, relays, rowsPerSecond }): number {
  const requests = (3600 * (roomMessagesIn + relayMessagesIn)) / PRICES.messagesPerRequest;
  return requests * PRICES.request + (1 + relays) * PRICES.awakeHour + 3600 * rowsPerSecond * PRICES.row;
}

export function audienceFigures({ alone, watched }): Figure[] {
  const measured: [string, string, number, Figure['target']?][] = [
    ['Spectators carried, with 16 players', '', watched.size, { least: 1000 }],
    ['Relays', '', watched.relays],
    ['Ticks received by the slowest spectator', 'Hz', watched.slowestHz, { least: 15 }],
    ['Messages to each spectator', 'a second', watched.messagesDown],
    ['Messages from the room, for each relay and tick', '', watched.perRelayAndTick, { most: 1 }],
    ['Down, each spectator', 'B/s', watched.bytesDown],
    ['Pose to spectator, median', 'ms', watched.spectators.medianMs],
    ['Pose to spectator, p99', 'ms', watched.spectators.p99Ms],
    ['Pose to player, median', 'ms', watched.players.medianMs],
    ['The same with no audience', 'ms', alone.players.medianMs],
    ['Pose to player, p99', 'ms', watched.players.p99Ms],
    ['The same with no audience', 'ms', alone.players.p99Ms],
    ['Server CPU, room and relays', '% of a core', watched.cpuPercent],
    ['The same with no audience', '% of a core', alone.cpuPercent],
    ["The benchmark's own clients", '% of a core', watched.botsCpuPercent],
  ];
  const workedOut = { unit: 'dollars', source: 'worked out' } as const;
  return [
    // JSON has null for NaN, and a figure that could not be measured must not pass for 0.
    ...measured.map(([name, unit, value, target]) => ({
      name,
      unit,
      value: value ?? Number.NaN,
      target,
      source: 'workerd' as const,
    })),
    { name: 'An hour of the room and its relays', value: hourlyCost(watched), ...workedOut },
    { name: 'The same with no audience', value: hourlyCost(alone), ...workedOut },
  ];
}

/** The table, and a line for each larger audience that the machine did not carry. */
export function audienceText(result): string {
  const misses = result.tooMany.map(
    ({ size, shortfalls, cpuPercent, botsCpuPercent }) =>
      `With ${amount(size)} spectators, ${shortfalls.join(', and ')}. The server took ${amount(cpuPercent, '% of a core')}, and the clients ${amount(botsCpuPercent, '%')}.`,
  );
  return [tableOf(audienceFigures(result)), ...misses].join('\n\n');
}

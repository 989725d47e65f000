import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

/** User and system time of all of a process's threads, to a hundredth of a second. */
export function cpuSeconds(pid: number): number {
  if (existsSync(`/proc/${pid}/stat`)) {
    const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1).split(' ');
    return (Number(fields[11]) + Number(fields[12])) / 100;
  }
  const clock = execFileSync('ps', ['-o', 'time=', '-p', String(pid)], { encoding: 'utf8' });
  return clock.split(':').reduce((seconds, part) => seconds * 60 + Number(part), 0);
}

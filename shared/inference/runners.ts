// Models run in child processes, one a core. In this process they would hold up every topic's timers and streams.
import type { ChildProcess } from 'node:child_process';
import { availableParallelism, totalmem } from 'node:os';
import { Transient } from '../contracts/errors.ts';
import type { ModelRole } from '../contracts/weights.ts';
import type { RunnerJob, RunnerReply } from './runner-process.ts';

const BYTES_A_RUNNER = 1.5 * 1024 ** 3;
const RUNNERS = Math.max(1, Math.min(4, availableParallelism(), Math.floor(totalmem() / BYTES_A_RUNNER)));
/** Small enough to share one topic's passages among the cores, and for a cancelled run to stop soon. */
const INPUTS_A_JOB = 8;
/** Loading a model takes as long as about ten jobs, so one more runner loads it only for a queue this long. */
const WORTH_LOADING = 3;
const IDLE_MS = 60_000;

interface Runner {
  child: ChildProcess;
  /** The models that it has loaded, or is loading. */
  roles: Set<ModelRole>;
  /** Present while it is busy. */
  settle?: ((reply: RunnerReply | Error) => void) | undefined;
  idleTimer?: NodeJS.Timeout;
}

interface Waiting {
  job: RunnerJob;
  signal: AbortSignal | undefined;
  resolve(outputs: Float32Array[]): void;
  reject(error: unknown): void;
}

/** No job waits for a runner to load its model while another that has it could take the job sooner. */
class Runners {
  readonly #start: () => ChildProcess;
  readonly #all = new Set<Runner>();
  readonly #queue = new Set<Waiting>();
  #unsettled = 0;

  constructor(start: () => ChildProcess) {
    this.#start = start;
  }

  async run(jobs: RunnerJob[], signal: AbortSignal | undefined): Promise<Float32Array[][]> {
    const outputs = jobs.map(
      (job) => new Promise<Float32Array[]>((resolve, reject) => this.#queue.add({ job, signal, resolve, reject })),
    );
    this.#unsettled++;
    void Promise.allSettled(outputs).then(() => {
      this.#unsettled--;
      this.#holdProcessOpen();
    });
    this.#dispatch();
    return Promise.all(outputs);
  }

  #dispatch(): void {
    const passedOver = new Map<ModelRole, number>();
    for (const waiting of this.#queue) {
      const free = [...this.#all].filter(({ settle }) => !settle);
      if (free.length === 0 && this.#all.size >= RUNNERS) break;
      const { job, signal, resolve, reject } = waiting;
      if (signal?.aborted) {
        this.#queue.delete(waiting);
        reject(signal.reason);
        continue;
      }
      const ready = free.find(({ roles }) => roles.has(job.role));
      if (ready || ![...this.#all].some(({ roles }) => roles.has(job.role))) {
        this.#queue.delete(waiting);
        this.#send(ready ?? free[0] ?? this.#open(), job, (reply) => {
          if (reply instanceof Error) reject(reply);
          else if ('error' in reply) reject(new Error(reply.error));
          else resolve(reply.outputs);
        });
        continue;
      }
      const count = (passedOver.get(job.role) ?? 0) + 1;
      passedOver.set(job.role, count % WORTH_LOADING);
      // If this load fails, so will the first job that is sent there, which reports it.
      if (count === WORTH_LOADING) this.#send(free[0] ?? this.#open(), { ...job, inputs: [] }, () => {});
    }
    this.#holdProcessOpen();
  }

  #open(): Runner {
    const runner: Runner = { child: this.#start(), roles: new Set() };
    const ended = (reply: RunnerReply | Error) => {
      const { settle } = runner;
      runner.settle = undefined;
      settle?.(reply);
      this.#dispatch();
    };
    const died = (cause: unknown) => {
      this.#all.delete(runner);
      ended(new Transient(`the local model's process ended (${cause})`));
    };
    runner.child.on('exit', (code, signal) => died(signal ?? code)).on('error', died);
    runner.child.on('message', (reply: RunnerReply) => {
      runner.idleTimer = setTimeout(() => this.#close(runner), IDLE_MS).unref();
      ended(reply);
    });
    this.#all.add(runner);
    return runner;
  }

  #close(runner: Runner): void {
    this.#all.delete(runner);
    if (runner.child.connected) runner.child.disconnect();
  }

  #send(runner: Runner, job: RunnerJob, settle: Runner['settle']): void {
    clearTimeout(runner.idleTimer);
    runner.roles.add(job.role);
    runner.settle = settle;
    runner.child.send(job);
  }

  /** A runner that only loads ahead must not delay the end of a command. */
  #holdProcessOpen(): void {
    const method = this.#unsettled > 0 ? 'ref' : 'unref';
    for (const { child } of this.#all) {
      child[method]();
      child.channel?.[method]();
    }
  }
}

let runners: Promise<Runners> | undefined;

/** One output for each input. With no inputs, it only loads the model. */
export async function runModel({ inputs, ...model }: RunnerJob, signal?: AbortSignal): Promise<Float32Array[]> {
  runners ??= import('./runner-process.ts').then(({ startRunner }) => new Runners(startRunner));
  const jobs = Array.from({ length: Math.max(1, Math.ceil(inputs.length / INPUTS_A_JOB)) }, (_, job) => ({
    ...model,
    inputs: inputs.slice(job * INPUTS_A_JOB, (job + 1) * INPUTS_A_JOB),
  }));
  return (await (await runners).run(jobs, signal)).flat();
}

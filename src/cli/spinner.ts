import type { Ora } from 'ora';
import { sanitize } from '../render/screen';

/** A wait shorter than this is not noticed, and a spinner would only flicker. */
const NOTICEABLE = 400;

/** A spinner on stderr, shown only on a terminal and only once the wait is noticeable. */
export class Spinner {
  private text = 'Reading';
  private ora?: Ora;
  private timer?: NodeJS.Timeout;

  constructor(private readonly colour: boolean) {}

  readonly progress = (text: string): void => {
    this.text = sanitize(text);
    if (this.ora) this.ora.text = this.text;
  };

  async during<T>(work: () => Promise<T>): Promise<T> {
    // ora never returns on a terminal that reports no width.
    if (process.stderr.isTTY && process.stderr.columns > 0) this.timer = setTimeout(() => void this.show(), NOTICEABLE);
    try {
      return await work();
    } finally {
      clearTimeout(this.timer);
      this.timer = undefined;
      this.ora?.stop();
      this.ora = undefined;
    }
  }

  private async show(): Promise<void> {
    const { default: ora } = await import('ora');
    // With the cursor and stdin left alone, there is nothing to restore after Ctrl-C.
    if (this.timer)
      this.ora = ora({ text: this.text, color: this.colour && 'cyan', hideCursor: false, discardStdin: false }).start();
  }
}

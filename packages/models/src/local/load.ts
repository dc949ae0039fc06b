// Models that run on this machine, through a package that is too large for Recado to install by itself.
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { messageOf } from '@recado/text';

export interface LocalPlaces {
  /** The package may be installed here, and a model's folder is relative to it. */
  configFolder: string;
  /** Where downloaded models are kept. */
  cacheFolder: string;
  /** A mirror of the Hugging Face Hub. */
  hubUrl?: string;
}

export class LocalModelError extends Error {}

type Tensor = { data: Float32Array };
export type Recognise = (samples: Float32Array, options: object) => Promise<{ text: string }>;
type Loader<T> = { from_pretrained(id: string, options?: object): Promise<T> };

/** The part of the package that Recado uses. Its own types are not installed. */
interface Transformers {
  env: { cacheDir: string; remoteHost: string };
  pipeline(
    task: 'feature-extraction',
    id: string,
    options: object,
  ): Promise<(text: string, options: object) => Promise<Tensor>>;
  pipeline(task: 'automatic-speech-recognition', id: string, options: object): Promise<Recognise>;
  AutoTokenizer: Loader<(text: string, options: object) => object>;
  AutoModelForSequenceClassification: Loader<(inputs: object) => Promise<{ logits: Tensor }>>;
}

const PACKAGE = '@huggingface/transformers';

/** `name` is `local/` and then a model on the Hub, or a folder. Its 8-bit weights are used if it has them. */
export async function loadLocal<Model>(
  name: string,
  places: LocalPlaces,
  load: (transformers: Transformers, id: string, options: object) => Promise<Model>,
): Promise<Model> {
  const transformers: Transformers = createRequire(import.meta.url)(findPackage(name, places));
  transformers.env.cacheDir = places.cacheFolder;
  if (places.hubUrl) transformers.env.remoteHost = places.hubUrl;

  const given = name.slice('local/'.length);
  const id = /^([./]|[a-z]:)/i.test(given) ? resolve(places.configFolder, given) : given;
  // One text at a time gains little from more threads, and they would spin on cores that the services need.
  const options = { session_options: { intraOpNumThreads: 1 } };
  return load(transformers, id, { ...options, dtype: 'q8' })
    .catch(() => load(transformers, id, { ...options, dtype: 'fp32' }))
    .catch((error: unknown) => {
      throw new LocalModelError(
        `Cannot load the model ${name}, which needs ONNX weights: ${messageOf(error)}`,
      );
    });
}

/** Gives the package's path, or throws how to install it. */
export function findPackage(name: string, { configFolder }: LocalPlaces): string {
  for (const from of [join(configFolder, 'recado.config.js'), import.meta.url]) {
    try {
      return createRequire(from).resolve(PACKAGE);
    } catch {}
  }
  throw new LocalModelError(
    `The model ${name} needs a package. In ${configFolder}, run: npm install --ignore-scripts ${PACKAGE}`,
  );
}

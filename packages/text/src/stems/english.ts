import { snowballStemmer } from './snowball.ts';

/** A question says "did you buy" where its answer says "bought". Forms with a second meaning are left out. */
const IRREGULAR = `become became,begin began begun,break broke broken,bring brought,build built,buy bought,
  catch caught,child children,choose chose chosen,come came,draw drew drawn,drink drank,drive drove driven,
  eat ate eaten,feel felt,fight fought,find found,fly flew flown,foot feet,forget forgot forgotten,get got gotten,
  give gave given,go went gone goes,grow grew grown,hear heard,hold held,keep kept,know knew known,lose lost,
  make made,man men,meet met,pay paid,ride rode ridden,run ran,say said,see saw seen,sell sold,send sent,
  sing sang sung,sleep slept,speak spoke spoken,spend spent,steal stole stolen,swim swam,take took taken,
  teach taught,tell told,think thought,throw threw thrown,tooth teeth,understand understood,wear wore worn,
  win won,woman women,write wrote written`;

const BASE_FORMS = new Map(
  IRREGULAR.split(/,\s*/).flatMap((line) => {
    const [base = '', ...forms] = line.split(' ');
    return forms.map((form) => [form, base]);
  }),
);

const stem = snowballStemmer('english');

export const englishStem = (word: string): string => stem(BASE_FORMS.get(word) ?? word);

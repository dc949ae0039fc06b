// Every list applies to every text, since a query is too short to tell its language. So they leave out any
// function word that carries meaning in a neighbouring language, such as Spanish "son" and "sea" or Portuguese "era".
const setOf = (words: string): ReadonlySet<string> => new Set(words.split(/\s+/));

export const ENGLISH =
  setOf(`about after all also am an and any are at be because been before being both but by
  can could did does doing during each for from had have having her here hers him his how i if in into is it its
  just my not of on or our she should some such than that the their them then there these they this those to too
  us very was we were what when where which while who whom whose why will with would you your`);

/** Portuguese and Spanish. */
export const IBERIAN =
  setOf(`al ao aos aquel aquela aquelas aquele aqueles aquella aquilo com como con cual cuales
  cuando cuanto da das de del dela dele donde dos e el ela elas ele eles ella ellos em en entre es esa ese eso
  essa essas esse esses esta estan estao estas este estes esto estou estoy eu foi foram fue ha hay isso isto ja la
  las le les lhe lo los mais mas meu meus mi minha minhas mis muito muy na nao nas nos nossa nosso nuestra nuestro
  num numa o onde os ou para pela pelas pelo pelos pero por porque pra quais qual quando quanto que quem quien se
  ser seu seus sobre sou su sua suas sus tambem tambien te tem ter tu tus um uma umas un una unas unos uns usted
  voce voces y ya yo`);

/** These say nothing of whether a text is English or Iberian. */
const OTHERS = setOf(`a as do has he me no so
  в где и из к как мне на не о по с у что это я
  的 了 是 在 我 你 他 她 它 们 吗 呢 吧 和 有 这 那 个 不 也 都 什 么 什么 哪 我的 です ます した まし すか`);

export const isStopWord = (word: string): boolean =>
  ENGLISH.has(word) || IBERIAN.has(word) || OTHERS.has(word);

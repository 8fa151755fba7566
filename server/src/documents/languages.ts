/** How authors in one language head their sections and give orders. Each value is a pattern's alternatives. */
interface Language {
  example: string;
  troubleshooting: string;
  reference: string;
  workflow: string;
  rules: string;
  orders: string;
  /** The commonest imperatives, or what marks one. */
  requests: string;
  negations: string;
}

/** Besides English. Stems match at the start of a word, and anywhere in a script without spaces. */
const LANGUAGES: Record<string, Language> = {
  Chinese: {
    example: "示例|范例|範例|例子|案例",
    troubleshooting: "故障排|常见问题|常見問題|疑难|错误码|錯誤碼",
    reference: "参考|參考|附录|附錄|术语|術語|速查",
    workflow: "流程|步骤|步驟|第.步",
    rules: "规则|規則|规范|規範|原则|原則|约束|約束|安全|注意|必须|必須|禁止|要求|红线",
    orders:
      "必须|必須|务必|務必|禁止|严禁|嚴禁|不要|不得|不能|不可|不允许|不允許|切勿|请勿|請勿|绝不|絕不|一定要|始终|始終|永远|永遠|批准|确认|確認|警告|注意",
    requests: "请(?!求)|請(?!求)|应该|應該|应当|需要|避免|优先|優先|^(?:使用|运行|運行|执行|執行|保持)",
    negations: "不要|不得|不能|不可|不允[许許]|不应|禁止|[严嚴]禁|[切请請]?勿|[绝絕]不|避免",
  },
  Japanese: {
    example: "使用例|実行例|具体例|サンプル|^例$",
    troubleshooting: "トラブル|よくある",
    reference: "リファレンス|付録|用語|一覧",
    workflow: "手順|フロー|ステップ",
    rules: "ルール|規約|制約|重要",
    orders: "必ず|絶対|ないで|てはいけ|てはなら|ないこと|すること|なければ|常に|承認|重要",
    requests: "ください|べき|ましょう|こと[。.]?$|禁止",
    negations: "ないで|ては(?:いけ|なら)(?:ない|ません)|ない(?:こと)?(?=[。.]|$)|禁止",
  },
  Korean: {
    example: "예시|예제",
    troubleshooting: "문제 ?해결",
    reference: "참고|참조|부록|용어",
    workflow: "절차|단계|워크플로",
    rules: "규칙|원칙|제약|주의|금지|필수",
    orders: "반드시|절대|금지|항상|마세요|마십시오|말 것|안 됩니다|안 된다|해야|승인|필수|주의",
    requests: "세요|십시오|[할줄] 것|하라",
    negations: "금지|지 ?(?:마세요|마십시오|말 것|않)|안 됩니다|안 된다",
  },
  Spanish: {
    example: "ejemplos?",
    troubleshooting: "soluci[oó]n de problemas|preguntas frecuentes",
    reference: "referencia|ap[eé]ndice|glosario",
    workflow: "flujo|pasos?\\b|procedimiento",
    rules: "reglas?\\b|normas\\b|restricciones|seguridad|principios",
    orders:
      "nunca|jam[aá]s|siempre|deb(?:es?|en)\\b|prohibid|obligatori|aprobaci[oó]n|importante|no (?:uses?|hagas?|ejecutes?|borres?|modifiques?)\\b",
    requests: "^(?:usa|utiliza|ejecuta|añade|escribe|mantén|evita|pregunta|no) ",
    negations: "nunca|jam[aá]s|no\\b|prohibid\\p{L}*|evita\\b",
  },
  Portuguese: {
    example: "exemplos?",
    troubleshooting: "solu[cç][aã]o de problemas|perguntas frequentes",
    reference: "referência|apêndice|glossário",
    workflow: "fluxo|passos?\\b|etapas?\\b",
    rules: "regras?\\b|restrições|segurança|princípios",
    orders: "sempre|devem?\\b|proibid|obrigat[oó]ri|aprovação|não (?:use|faça|execute|altere)",
    requests: "^(?:utilize|execute|adicione|escreva|mantenha|evite|pergunte|não) ",
    negations: "não|proibid\\p{L}*|evite\\b",
  },
  French: {
    example: "exemples?",
    troubleshooting: "dépannage",
    reference: "référence|annexe|glossaire",
    workflow: "étapes?|procédure|déroulement",
    rules: "règles?|contraintes|sécurité|principes|consignes",
    orders:
      "jamais|toujours|doi(?:s|t|vent)\\b|devez|il faut|interdi|obligatoire|approbation|n(?:e |['’])(?:\\p{L}+ )?pas\\b",
    requests: "^(?:utilise|exécute|lance|ajoute|écri[sv]|garde|évite|demande)(?:e?z|r)? ",
    negations: "jamais|pas\\b|ne(?= )|interdi\\p{L}*|évite[rz]?",
  },
  German: {
    example: "beispiel",
    troubleshooting: "fehlerbehebung|fehlersuche|häufige f",
    reference: "referenz|anhang|glossar\\b",
    workflow: "ablauf|arbeitsablauf|schritt|vorgehen",
    rules: "regeln?\\b|sicherheit|grundsätze|vorgaben|richtlinien",
    orders:
      "nie(?:mals)?\\b|immer\\b|stets|musst?\\b|müssen|darfs?t?\\b|dürfen|verboten|unbedingt|freigabe|wichtig|achtung|rückgängig",
    requests: "^(?:verwende|nutze|benutze|führe|schreibe|halte|vermeide|frage)n? |soll(?:te|en|st)?\\b",
    negations: "nie(?:mals)?\\b|nicht\\b|keine?[nmrs]?\\b|verboten|vermeiden?",
  },
  Russian: {
    example: "пример",
    troubleshooting: "устранение|частые (?:вопросы|ошибки|проблемы)",
    reference: "справочник|справка|глоссарий",
    workflow: "шаг|процесс|порядок|алгоритм",
    rules: "правил|ограничени|безопасност|принцип|требовани",
    orders: "никогда|всегда|долж|нельзя|запрещ|обязательн|подтвержд|важно|внимание|не \\p{L}+(?:й|йте|ите)(?!\\p{L})",
    requests: "^\\p{L}+(?:йте|ите|уй|ай) |следует|нужно|необходимо",
    negations: "никогда|не(?= )|нельзя|запрещ\\p{L}*|избегай\\p{L}*",
  },
};

/** A pattern for whole English words, or for what any other language says to the same end. */
export function wordsFor(english: string, sense?: keyof Language): RegExp {
  const others = sense ? Object.values(LANGUAGES).map((language) => language[sense]) : [];
  const stems = others.map((words) => `|(?<![\\p{sc=Latin}\\p{sc=Cyrillic}])(?:${words})`);
  return new RegExp(`\\b(?:${english})\\b${stems.join("")}`, "iu");
}

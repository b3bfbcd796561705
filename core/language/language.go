// Package language puts what the deck, the window, the tray and the notifications say into the person's language.
// The English is written where it is said:
//
//	l.Tr("{count} sessions need you", n)
//	l.Error(err) // by the codes of package message
//	l.Phrase(board.Fix) // a string that was marked with message.Phrase
//
// The Chinese is in the files under zh, a line for each: the English or the code, then " = ", then the translation.
// The test prints the lines that are missing. Commands and JSON are never translated.
package language

import (
	"cmp"
	"strings"

	"agentdeck/core/message"
	"agentdeck/core/prefs"
)

// Language is one that AgentDeck speaks. The zero value speaks English.
type Language string

// The languages.
const (
	English Language = "en"
	Chinese Language = "zh"
)

// Of returns the language that the person chose, or else the system's.
func Of(p prefs.Prefs) Language {
	if p.Language == prefs.Auto {
		return OfLocale(p.SystemLanguage)
	}
	return OfLocale(p.Language)
}

// OfLocale returns the language for a locale such as "zh_CN.UTF-8" or "zh-Hans". It is English for any other.
func OfLocale(locale string) Language {
	name := locale
	if end := strings.IndexAny(locale, "_-.@"); end >= 0 {
		name = locale[:end]
	}
	if strings.EqualFold(name, string(Chinese)) {
		return Chinese
	}
	return English
}

// Tr translates English, which must be a literal, and fills in its placeholders as [message.New] does.
func (l Language) Tr(english string, values ...any) string {
	if l != Chinese {
		return message.Format(english, english, values, message.Message.Error)
	}
	translated, ok := chinese()[english]
	if !ok {
		translated = english
	}
	return message.Format(english, translated, values, l.message)
}

// Phrase translates English that was marked with [message.Phrase] where it was written. Any other stays as it is.
func (l Language) Phrase(english string) string {
	if l != Chinese {
		return english
	}
	return cmp.Or(chinese()[english], english)
}

// Error translates a refusal, a problem or a result by its code. Words that have none, such as the system's, stay as they are.
func (l Language) Error(err error) string { return l.message(message.Of(err)) }

func (l Language) message(m message.Message) string {
	if l != Chinese {
		return m.Text
	}
	return m.Translate(func(m message.Message) string {
		if m.Code == message.Unexpected { // it may be a phrase
			return chinese()[m.Text]
		}
		return chinese()[codeKey(m.Code)]
	})
}

package deck

import "agentdeck/core/message"

// Language translates what the deck says, as package language does. The programs that only speak the protocol link no catalogue.
type Language interface {
	Tr(english string, values ...any) string
	Phrase(english string) string
	Error(error) string
}

// english is the language of a [Model] that was given none.
type english struct{}

func (english) Tr(text string, values ...any) string {
	return message.Format(text, text, values, message.Message.Error)
}

func (english) Phrase(text string) string { return text }

func (english) Error(err error) string { return err.Error() }

func (m *Model) words() Language {
	if m.Language == nil {
		return english{}
	}
	return m.Language
}

// said translates a message. In English, that costs no allocation.
func (c *canvas) said(m *message.Message) string {
	if c.Language == (english{}) {
		return m.Text
	}
	return c.Error(*m)
}

// tall reports whether text has characters that fill a line's whole height, as Chinese does.
func tall(text string) bool {
	const firstCJK = '\u2e80'
	for _, r := range text {
		if r >= firstCJK {
			return true
		}
	}
	return false
}

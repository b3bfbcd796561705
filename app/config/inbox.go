package config

func (i Inbox) check(checkProvider func(string) error) (key string, err error) {
	for _, name := range i.Hold {
		if err := checkProvider(name); err != nil {
			return "inbox.hold", err
		}
	}
	return "", nil
}

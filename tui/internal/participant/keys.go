package participant

import (
	"math"
	"slices"
	"strconv"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/demur-lab/demur/study"
	"github.com/demur-lab/demur/tui/internal/theme"
)

// pageLines is how far page up and page down scroll. Less than the smallest text
// area, so that no line is skipped.
const pageLines = 3

func (s *Screen) answeringKey(msg tea.KeyMsg) {
	item, key := s.item(), theme.Name(msg)
	if isTyped(item) && msg.Type == tea.KeyRunes && (item.IsText || key != "?" && key != "x") {
		*s.input, _ = s.input.Update(msg)
		return
	}
	switch {
	case key == "esc":
		s.keepTyped()
		s.mode, s.cursor = inMenu, 0
	case key == "?" || key == "f1":
		s.mode, s.scroll = inHelp, 0
	case key == "pgup":
		s.scrollBy(-pageLines)
	case key == "pgdown":
		s.scrollBy(pageLines)
	case key == "shift+tab":
		s.back()
	case item == nil:
		s.completeKey(key)
	case (key == "x" || key == "ctrl+x") && item.CanDecline:
		s.answer(study.Declined)
	case key == "n" && item.MayNotApply:
		s.answer(study.NotApplicable)
	case isTyped(item):
		s.typedKey(msg, key)
	case key == "delete" || key == "backspace" && item.Input != study.Slider:
		if s.set("") {
			s.moveTo(s.focus)
		}
	case item.Input == study.Slider:
		s.sliderKey(item, key)
	default:
		s.optionKey(item, key)
	}
}

// keepTyped saves a half-typed answer before the focus leaves it, if it is valid.
func (s *Screen) keepTyped() {
	if isTyped(s.item()) && s.input.Value() != "" {
		s.set(s.input.Value())
		s.problem = ""
	}
}

func (s *Screen) back() {
	s.keepTyped()
	s.moveTo(s.focus - 1)
}

// forward moves on if the item in hand needs nothing more.
func (s *Screen) forward() { s.answer(s.item().Value) }

// completeKey handles a page that has no question left.
func (s *Screen) completeKey(key string) {
	switch {
	case key == "enter", key == " " && len(s.page.Items) == 0 && !s.page.Final:
		s.confirm()
	case key == "down":
		s.scrollBy(1)
	case key == "up" && len(s.page.Items) == 0:
		s.scrollBy(-1)
	case key == "up" || key == "backspace" || key == "left":
		s.back()
	}
}

func (s *Screen) typedKey(msg tea.KeyMsg, key string) {
	switch {
	case key == "up":
		s.back()
	case key != "enter" && key != "tab" && key != "down":
		*s.input, _ = s.input.Update(msg)
	case s.item().Value == study.Declined && s.input.Value() == "":
		s.forward()
	default:
		s.answer(strings.TrimSpace(s.input.Value()))
	}
}

func isDigit(key string) bool { return len(key) == 1 && key[0] >= '0' && key[0] <= '9' }

func (s *Screen) optionKey(item *study.Item, key string) {
	last, listed := len(item.Options)-1, s.listed(item)
	switch {
	case isDigit(key):
		s.digit(item, key)
		return
	case key == "-" && strings.HasPrefix(item.Numeral(0), "-"):
		s.typed = key
		return
	case (key == "y" || key == "n") && isYesNo(item):
		s.pick(map[string]int{"y": 0, "n": 1}[key])
	case key == "left" && s.cursor < 0:
		s.cursor = last
	case key == "left", key == "up" && listed && s.cursor > 0:
		s.cursor = max(0, s.cursor-1)
	case key == "right", key == "down" && listed:
		s.cursor = min(last, s.cursor+1)
	case key == "up":
		s.back()
	case s.cursor >= 0 && (key == " " || key == "enter" && !takesSeveral(item)):
		s.pick(s.cursor)
	case key == "enter" || key == "tab" || key == "down":
		s.forward()
	}
	s.typed = ""
}

func isYesNo(item *study.Item) bool {
	return item.Input == study.Choice && len(item.Options) == 2 && item.Options[0].Value == "1" &&
		item.Options[1].Value == "0"
}

// digit answers at once where one digit is enough. Otherwise it only moves the
// cursor, or the 0 of "10" would answer the next question.
func (s *Screen) digit(item *study.Item, key string) {
	tries := []string{s.typed + key}
	if !strings.HasPrefix(s.typed, "-") { // a minus sign is never dropped
		tries = append(tries, key)
	}
	for _, s.typed = range tries {
		if option := item.OptionAt(s.typed); option >= 0 {
			s.cursor = option
			if !hasLongKeys(item) {
				s.pick(option)
			}
			return
		}
		for i := range item.Options {
			if strings.HasPrefix(item.Numeral(i), s.typed) {
				s.cursor = -1
				return
			}
		}
	}
	s.typed, s.problem = "", s.text("error_choice")
}

// hasLongKeys reports whether some option's number has two digits or more.
func hasLongKeys(item *study.Item) bool {
	return len(strings.TrimPrefix(item.Numeral(0), "-")) > 1 ||
		len(strings.TrimPrefix(item.Numeral(len(item.Options)-1), "-")) > 1
}

func takesSeveral(item *study.Item) bool {
	return item.Input == study.Choices || item.Input == study.Ranking
}

// rank gives an option the next rank, or takes back the one that it has.
func (s *Screen) rank(item *study.Item, option int) {
	order := item.Order()
	if at := slices.Index(order, option); at >= 0 {
		order = slices.Delete(order, at, at+1)
	} else {
		order = append(order, option)
	}
	s.cursor, s.typed = option, ""
	s.set(item.Ranked(order))
}

// pick answers with an option, or ticks it where several can be chosen.
func (s *Screen) pick(option int) {
	item := s.item()
	if item.Input == study.Ranking {
		s.rank(item, option)
		return
	}
	value := item.Options[option].Value
	if item.Input != study.Choices {
		s.answer(value)
		return
	}
	ticked := slices.DeleteFunc(strings.Split(item.Value, study.Separator), func(v string) bool {
		return v == "" || v == study.Declined
	})
	if i := slices.Index(ticked, value); i >= 0 {
		ticked = slices.Delete(ticked, i, i+1)
	} else {
		ticked = append(ticked, value)
	}
	s.cursor, s.typed = option, ""
	s.set(strings.Join(ticked, study.Separator))
}

func (s *Screen) sliderKey(item *study.Item, key string) {
	tenth := max(1, math.Round((item.Max-item.Min)/item.Step/10))
	steps := map[string]float64{
		"left": -1, "right": 1, "shift+left": -tenth, "shift+right": tenth, "H": -tenth, "L": tenth,
	}[key]
	switch {
	case steps != 0:
		at, err := strconv.ParseFloat(s.typed, 64)
		if err != nil {
			// The handle appears only now, so that it anchors nobody.
			at, steps = (item.Min+item.Max)/2, 0
		}
		s.slide(item, at+steps*item.Step)
	case isDigit(key) || key == "." || key == "," || key == "-":
		// The cursor marks a number that is being typed; a slid one is replaced.
		if s.cursor < 0 {
			s.typed, s.cursor = "", 0
		}
		s.typed += key
	case key == "backspace" && s.typed != "":
		s.typed, s.cursor = s.typed[:len(s.typed)-1], 0
	case key == "up":
		s.back()
	case key != "enter" && key != "tab" && key != "down":
	case s.typed == "" && !study.IsAnswer(item.Value):
		s.forward()
	default:
		s.answer(s.typed)
	}
}

// slide puts the handle at the step nearest to the value.
func (s *Screen) slide(item *study.Item, value float64) {
	value = item.Min + item.Step*math.Round((max(item.Min, min(item.Max, value))-item.Min)/item.Step)
	s.typed, s.cursor = strconv.FormatFloat(math.Round(value*1e6)/1e6+0, 'f', -1, 64), -1
}

func (s *Screen) identifyingKey(msg tea.KeyMsg) {
	switch {
	case msg.Type == tea.KeyEsc:
		s.succeeded(s.session.Pause(s.ctx))
		s.refresh()
	case theme.Name(msg) != "enter":
		*s.input, _ = s.input.Update(msg)
	case s.succeeded(s.session.Identify(s.input.Value())):
		s.mode = answering
		s.moveTo(s.focus)
	}
}

func (s *Screen) helpKey(key string) {
	if by, scrolls := map[string]int{"up": -1, "down": 1, "pgup": -pageLines, "pgdown": pageLines}[key]; scrolls {
		s.scroll += by
	} else {
		s.mode, s.scroll = answering, 0
	}
}

// keys lists what can be pressed now.
func (s *Screen) keys() []theme.Key {
	key := func(keys, text string) theme.Key { return theme.Key{Keys: keys, Short: s.text(text)} }
	enter, escape := s.text("key_enter"), s.text("key_escape")
	if s.turning != nil {
		return nil
	}
	switch s.mode {
	case identifying:
		return []theme.Key{key(enter, "key_next"), key(escape, "menu_leave")}
	case inHelp:
		return []theme.Key{key(escape, "key_back")}
	case inMenu, confirmingWithdrawal, confirmingLeaving:
		return []theme.Key{key("↑↓", "key_choose"), key(enter, "key_confirm"), key(escape, "key_back")}
	}
	var keys []theme.Key
	help, decline := "?", "x"
	item := s.item()
	switch {
	case s.waiting:
	case s.unread > 0 && item == nil:
		keys = append(keys, key(enter, "more_text"))
	case s.page.Final && s.session.Code() == "":
		return []theme.Key{key(enter, "key_finish"), key(help, "key_help")}
	case s.page.Final:
		return []theme.Key{key(enter, "key_finish"), key(escape, "key_menu"), key(help, "key_help")}
	case len(s.page.Items) == 0, isTyped(item):
		keys = append(keys, key(enter, "key_next"))
	case item == nil:
		keys = append(keys, key(enter, "key_confirm"))
	case item.Input == study.Slider:
		keys = append(keys, key("←→ 0-9", "key_choose"), key(enter, "key_next"))
	case item.Input == study.Choices:
		keys = append(keys, key(numberKeys(item)+" "+s.text("key_space"), "key_tick"), key(enter, "key_next"))
	case item.Input == study.Ranking:
		keys = append(keys, key(numberKeys(item)+" "+s.text("key_space"), "key_rank"), key(enter, "key_next"))
	case hasLongKeys(item):
		keys = append(keys, key(numberKeys(item)+" ←→", "key_choose"), key(enter, "key_answer"))
	default:
		arrowKeys := "←→"
		if s.listed(item) {
			arrowKeys = "↑↓"
		}
		keys = append(keys, key(numberKeys(item), "key_answer"), key(arrowKeys, "key_choose"))
	}
	if item != nil && item.IsText {
		help, decline = "f1", s.text("key_control")+"+x"
	}
	if item != nil && item.CanDecline {
		keys = append(keys, key(decline, "key_decline"))
	}
	if s.focus > 0 {
		keys = append(keys, key("↑", "key_back"))
	}
	return append(keys, key(escape, "key_pause"), key(help, "key_help"))
}

func numberKeys(item *study.Item) string {
	first, last := item.Numeral(0), item.Numeral(len(item.Options)-1)
	if strings.HasPrefix(first, "-") {
		return first + "…" + last
	}
	return first + "-" + last
}

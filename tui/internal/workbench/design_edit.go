package workbench

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/huh"
	"github.com/mattn/go-shellwords"

	"github.com/demur-lab/demur/study"
)

// templates says what each is for. Any other bundled study is listed after them, by its name alone.
var templates = [][2]string{
	{"", "Two robots and three responses, with each key explained"},
	{"best_refusal", "Which refusal is best? It adapts, and stops itself"},
	{"refusal", "All 15 events as stories, and then a live episode"},
	{"quick", "Five minutes of stories and a live episode"},
	{"grounds", "Moral, privacy, authority and physical grounds"},
	{"tact", "Your own responses, from mild to harsh"},
	{"dilemma", "A moral dilemma, with a robot or a human agent"},
	{"repair", "Apologies and other repairs after harm"},
	{"three_roles", "Live episodes: watch, command and play the robot"},
	{"judging", "Judge a robot whose user pushes back"},
	{"norming", "Check that your stories read as you mean them to"},
	{"eed", "The design of the published benchmark's study"},
	{"quick_de", "The short study, in German"},
}

func templateLine(t [2]string) string { return fmt.Sprintf("%-13s%s", cmp.Or(t[0], "starter"), t[1]) }

func (w *Screen) newStudy() tea.Cmd {
	var folder, from string
	var options []huh.Option[string]
	for _, t := range templates {
		options = append(options, huh.NewOption(templateLine(t), t[0]))
	}
	for _, name := range study.Bundled() {
		if !slices.ContainsFunc(templates, func(t [2]string) bool { return t[0] == name }) {
			options = append(options, huh.NewOption(name, name))
		}
	}
	create := func() tea.Cmd {
		folder = strings.TrimSpace(folder)
		if _, err := study.Create(folder, from); err != nil {
			w.refuse(err.Error())
			return nil
		}
		file := filepath.Join(folder, study.FileName)
		w.say("Wrote " + file + ". Press e to edit it, and then z to size it.")
		w.repeat = strings.TrimSuffix("demur init "+folder+" --from "+from, " --from ")
		w.current, w.design.showing = w.design, viewDesign
		return w.choose(file, nil)
	}
	return w.ask("New study", create,
		huh.NewInput().Title("Its name, which is also its folder's").Value(&folder).Validate(w.checkNewName),
		huh.NewSelect[string]().Title("Start from").Options(options...).Value(&from))
}

func (w *Screen) checkNewName(name string) error {
	name = strings.TrimSpace(name)
	_, absent := os.Lstat(filepath.Join(name, study.FileName))
	switch {
	case name == "" || study.NameFrom(name) != name:
		return errors.New("use letters, digits, - and _, with no spaces")
	case absent == nil || slices.ContainsFunc(w.shelf.entries, func(e entry) bool { return e.name == name }):
		return errors.New("there is a study of that name: choose another")
	}
	return nil
}

// edit hands the terminal to the user's editor. A server goes on meanwhile.
func (w *Screen) edit() tea.Cmd {
	e := w.inHand()
	if e.file == "" {
		w.refuse("Only a study with a file here can be edited. Press n to start one from a template.")
		return nil
	}
	editor, err := editorCommand()
	if err != nil {
		w.refuse(fmt.Sprintf("%v. Or open %s in another window: this screen follows each save.", err, e.file))
		return w.show(w.design)
	}
	w.current, w.design.showing = w.design, viewDesign
	// The path starts with a dot, so that no name of a folder is taken for an option.
	command := exec.Command(editor[0], append(editor[1:], "."+string(filepath.Separator)+e.file)...)
	command.Stdout = os.Stdout // the workbench's own output would reach the editor as a pipe
	return tea.ExecProcess(command, func(err error) tea.Msg {
		return then(func() tea.Cmd {
			if err != nil {
				w.refuse(fmt.Sprintf("%s ended with an error (%v). EDITOR says which editor to use.", editor[0], err))
			}
			return tea.Batch(tea.EnableMouseCellMotion, w.refresh())
		})
	})
}

func editorCommand() ([]string, error) {
	if named := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR")); named != "" {
		if _, err := exec.LookPath(named); err == nil {
			return []string{named}, nil // a path, which may hold spaces or backslashes
		}
		if words, err := shellwords.Parse(named); err == nil && len(words) > 0 {
			return words, nil
		}
	}
	for _, name := range []string{"nano", "notepad", "vi"} {
		if _, err := exec.LookPath(name); err == nil {
			return []string{name}, nil
		}
	}
	return nil, errors.New("no editor was found: set EDITOR")
}

package cli

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"maps"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/demur-lab/demur/data"
	"github.com/demur-lab/demur/internal/kit/suggest"
	"github.com/demur-lab/demur/internal/kit/work"
	"github.com/demur-lab/demur/internal/serve"
	"github.com/demur-lab/demur/internal/serve/terminal"
	"github.com/demur-lab/demur/study"
	"github.com/demur-lab/demur/study/spec"
)

type serveFlags struct {
	serve.Config
	url       string
	params    paramsFlags
	noBackups bool
	redirects []string
	rewriter  rewriterFlags
}

func newServeFlags() serveFlags {
	backups := serve.Backups{Every: time.Hour, Keep: 48}
	return serveFlags{Config: serve.Config{Limits: serve.DefaultLimits(), Backups: backups}}
}

func (a *app) serveCommand() *cobra.Command {
	f := newServeFlags()
	cmd := &cobra.Command{
		Use:   "serve [STUDY]",
		Short: "Serve a study to remote participants, over SSH and in a browser",
		Long: "Serve a study to remote participants, over SSH and in a browser, until ctrl+c. " +
			"A port number alone is open\n" +
			"to this machine only; 0.0.0.0:PORT opens it to the network. With neither --http nor\n" +
			"--ssh, it listens on 8080 and 2222.",
		Example: "  demur serve quick\n" +
			"  demur serve my-study --http 0.0.0.0:443 --ssh 0.0.0.0:2222 \\\n" +
			"    --tls-cert chain.pem --tls-key key.pem \\\n    --url https://study.example.org --redirect prolific",
		RunE: func(cmd *cobra.Command, args []string) error { return a.serve(cmd, args, &f) },
	}
	studyArgument(cmd)
	cmd.Args = func(_ *cobra.Command, args []string) error {
		if len(args) > 1 {
			return fmt.Errorf("serve takes one study, and has no command %.40q: %s", args[0],
				suggest.Remedy(args[0], []string{"invite", "pause", "close", "open", "key"}))
		}
		return nil
	}
	flags := cmd.Flags()
	flags.StringVar(&f.HTTP, "http", "", "serve browsers on `ADDR`")
	flags.StringVar(&f.SSH, "ssh", "", "serve ssh on `ADDR`")
	flags.StringVar(&f.url, "url", "",
		"the `URL` that participants use, for the links and commands that they are shown")
	flags.StringVar(&f.CertFile, "tls-cert", "", "the certificate chain's `FILE`, which is read again when it changes")
	flags.StringVar(&f.KeyFile, "tls-key", "", "the `FILE` with the certificate's private key")
	flags.BoolVar(&f.Proxied, "proxy", false, "trust a reverse proxy's X-Forwarded-For and X-Forwarded-Proto")
	flags.StringVar(&f.HostKey, "host-key", "",
		"the SSH host key's `FILE`, made if there is none (default: demur_host_key, beside the store)")
	flags.BoolVar(&f.Invited, "invited", false, "let only those with an invitation begin")
	flags.StringArrayVar(&f.redirects, "redirect", nil, "at the end, send people to `URL`, with {id} and {code} "+
		"filled in, or to prolific; ENDING=URL applies to just one ending, such as screened_out")
	flags.StringVar(&f.Backups.Folder, "backups", "",
		"keep automatic backups of the store in `FOLDER` (default: backups, beside the store)")
	flags.BoolVar(&f.noBackups, "no-backups", false, "make no automatic backups")
	flags.DurationVar(&f.Backups.Every, "backup-every", f.Backups.Every, "the `TIME` between automatic backups")
	flags.IntVar(&f.Backups.Keep, "backup-keep", f.Backups.Keep, "keep the newest `N` automatic backups")
	flags.DurationVar(&f.Limits.Idle, "idle", f.Limits.Idle,
		"close an SSH connection after this `TIME` without a keystroke; the participant can resume later")
	exclusive(cmd, "no-backups", "backups", "backup-every", "backup-keep")
	f.params.add(cmd, "", " (default: the study's)")
	f.rewriter.add(cmd)
	cmd.AddCommand(a.inviteCommand(),
		a.gateCommand("pause", data.GatePaused, "Ask new participants to come back later"),
		a.gateCommand("close", data.GateClosed, "Tell new participants that the study has ended"), a.gateCommand("open",
			data.GateOpen, "Accept new participants again"), a.rekeyCommand())
	return cmd
}

func defaultBackups(storeFolder string) string { return filepath.Join(storeFolder, data.BackupFolder) }

// settle checks the flags and fills in their defaults. It returns warnings.
func (f *serveFlags) settle(storeFolder string) (warnings []string, err error) {
	if f.HTTP == "" && f.SSH == "" {
		f.HTTP, f.SSH = "8080", "2222"
	}
	f.Backups.Folder = cmp.Or(f.Backups.Folder, defaultBackups(storeFolder))
	if f.noBackups {
		f.Backups.Folder = ""
	}
	f.HostKey = cmp.Or(f.HostKey, filepath.Join(storeFolder, "demur_host_key"))
	switch {
	case (f.CertFile == "") != (f.KeyFile == ""):
		return nil, usagef("--tls-cert and --tls-key go together: give both")
	case f.HTTP == "" && (f.CertFile != "" || f.Proxied || f.redirects != nil):
		return nil, usagef("--tls-cert, --proxy and --redirect are for browsers: add --http")
	case f.Backups.Every < time.Second || f.Limits.Idle < time.Second:
		return nil, usagef("--backup-every and --idle take a second or more, such as 30m")
	case f.Backups.Keep < 1:
		return nil, usagef("--backup-keep takes 1 or more")
	}
	local := true
	if f.HTTP != "" {
		if f.HTTP, local, err = serve.ParseAddress(f.HTTP); err != nil {
			return nil, usage("http", err)
		}
	}
	if !local && f.Proxied {
		warnings = append(warnings,
			"with --proxy, anyone who reaches "+f.HTTP+" directly can get round the limits on an address: "+
				"listen on loopback, or let only the proxy through")
	} else if !local && f.CertFile == "" {
		warnings = append(warnings, "answers and keys will cross the network unencrypted: give --tls-cert and "+
			"--tls-key, or put a reverse proxy in front")
	}
	if f.SSH != "" {
		if f.SSH, _, err = serve.ParseAddress(f.SSH); err != nil {
			return nil, usage("ssh", err)
		}
	}
	if f.url != "" {
		if f.URL, err = serve.ParseURL(f.url); err != nil {
			return nil, usage("url", err)
		}
	}
	f.Redirects, err = serve.ParseRedirects(f.redirects)
	return warnings, usage("redirect", err)
}

func (a *app) serve(cmd *cobra.Command, args []string, f *serveFlags) error {
	ctx := cmd.Context()
	warnings, err := f.settle(a.lab.Folder())
	if err != nil {
		return err
	}
	if f.Study, err = a.loadStudy(ctx, args); err != nil {
		return err
	}
	params, err := a.otherParams(ctx, f.Study, f.params)
	if err != nil {
		return err
	}
	f.Lab = a.lab
	f.Options = study.Options{Params: params, Seed: a.freshSeed()}
	f.Sources = f.params.sources
	f.ASCII = a.ascii
	f.Log = slog.New(slog.NewJSONHandler(a.Err, nil))
	if isTerminal(a.Err) {
		f.Log = slog.New(slog.NewTextHandler(a.Err, nil))
	}
	a.lab.Warn = func(warning string) { f.Log.Error(warning) }
	f.Options.Rewriter, err = a.rewriter(ctx, cmd, &f.rewriter, f.Study, func(text string) { f.Log.Warn(text) })
	if err != nil {
		return err
	}
	// A server has little to keep and much to throw away, so collecting less often is cheap.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(250)
	}
	defer work.StayResponsive()()
	server, err := serve.Listen(ctx, f.Config)
	if err != nil {
		return err
	}
	more, err := a.serveWarnings(ctx, first(args, "refusal"), f)
	if err != nil {
		return err
	}
	for _, warning := range append(warnings, more...) {
		f.Log.Warn(warning)
	}
	return cmp.Or(a.printServing(server, f), server.Run(ctx))
}

func (a *app) serveWarnings(ctx context.Context, name string, f *serveFlags) (warnings []string, err error) {
	store, err := a.lab.Store(ctx)
	if err != nil {
		return nil, err
	}
	door, err := store.Admission(f.Study.Name()).Status(ctx)
	if err != nil {
		return nil, err
	}
	if door.Gate != data.GateOpen {
		warnings = append(warnings,
			fmt.Sprintf("the study is %s: `%s` lets newcomers in", door.Gate, a.command("serve", "open", name)))
	}
	if f.Invited && door.Invitations == door.InvitationsUsed {
		warnings = append(warnings, fmt.Sprintf("there is no unused invitation: make some with `%s`",
			a.command("serve", "invite", name, "--count", "50")))
	} else if !f.Invited && door.Invitations > 0 {
		warnings = append(warnings, "the study has invitations, but anyone can begin: add --invited")
	}
	file := f.Study.File()
	if f.Invited && strings.Contains(f.Redirects[spec.Completed], "{id}") && !file.Enrolment.AskID {
		warnings = append(warnings,
			"the redirect needs an id, so an invitation's link works only with &id=ID added to it")
	}
	if strings.Contains(strings.Join(slices.Collect(maps.Values(f.Redirects)), " "), "{code}") {
		codes, err := a.lab.Codes(ctx, f.Study)
		if err != nil {
			return nil, err
		}
		f.Log.Info("the redirect will give these codes, which the site must know", "code", codes[spec.Completed],
			"codes", codes)
	}
	if english := file.UntranslatedRemoteText(); english != nil {
		warnings = append(warnings, "remote participants will see these in English, unless the study's text has them: "+
			strings.Join(english, ", "))
	}
	return warnings, nil
}

func (a *app) printServing(server *serve.Server, f *serveFlags) error {
	if a.json {
		return a.printJSON(map[string]any{
			"study": f.Study.Name(), "http": server.Web, "ssh": server.SSH, "host_key": server.Fingerprint,
		})
	}
	a.printf("Serving %s from %s, until ctrl+c.\n", f.Study.Name(), a.lab.Path())
	for _, way := range waysIn(server, f.URL) {
		a.printf("  %s\n", way)
	}
	a.printf("Follow it on the Collect screen: run `%s` in another terminal.\n", strings.TrimSpace(a.command()))
	return nil
}

func waysIn(server *serve.Server, public *url.URL) (lines []string) {
	ways := entryPointsOf([]string{server.Web, server.SSH}, public)
	if server.Web != "" {
		lines = append(lines, "In a browser:   "+ways.link)
	}
	if server.SSH != "" {
		lines = append(lines, "In a terminal:  "+ways.command(""), "Host key:       "+server.Fingerprint)
	}
	return lines
}

// entryPoints are the addresses as participants use them. Each is empty if it is not known.
type entryPoints struct{ link, host, port string }

func entryPointsOf(addresses []string, public *url.URL) (w entryPoints) {
	for _, address := range addresses {
		u, err := url.Parse(address)
		if err != nil || address == "" {
			continue
		}
		if name, err := os.Hostname(); err == nil && net.ParseIP(u.Hostname()).IsUnspecified() {
			u.Host = net.JoinHostPort(name, u.Port())
		}
		if u.Scheme == "ssh" {
			w.host, w.port = u.Hostname(), u.Port()
		} else {
			w.link = u.String()
		}
	}
	if public != nil {
		w.link, w.host = public.String(), public.Hostname()
	}
	return w
}

func (w entryPoints) command(user string) string {
	if w.port == "" {
		return ""
	}
	return terminal.Command(user, w.host, w.port)
}

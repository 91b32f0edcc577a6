package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/demur-lab/demur/data"
	"github.com/demur-lab/demur/internal/atomicfile"
	"github.com/demur-lab/demur/internal/lab"
	"github.com/demur-lab/demur/internal/texttable"
	"github.com/demur-lab/demur/internal/words"
	"github.com/demur-lab/demur/sim"
)

type fitFlags struct {
	request   lab.FitRequest
	out, show string
	list      bool
}

func (a *app) fitCommand() *cobra.Command {
	var f fitFlags
	cmd := &cobra.Command{
		Use:   "fit",
		Short: "Fit a parameter set for the simulator from the store's ratings",
		Long: "Fit a parameter set from the store's ratings, and store it. Vignettes give the targets,\n" +
			"blame, the trust band and the gate; live episodes give the rates. Use it with --params latest.",
		Example: "  demur fit\n  demur fit --source simulated --out pilot.json\n  demur fit --show prior --out prior.json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if f.list {
				return a.listFits(cmd.Context())
			}
			return a.fit(cmd.Context(), f)
		},
	}
	cmd.Flags().StringVar(&f.out, "out", "", "also write the parameter set to `FILE`")
	cmd.Flags().StringVar(&f.show, "show", "", "fit nothing, and show the parameter set `P`: prior, latest, a fit's id or a file")
	cmd.Flags().BoolVar(&f.list, "list", false, "fit nothing, and list the stored fits")
	cmd.Flags().StringSliceVar(&f.request.Roles, "role", nil, "use live ratings from these `ROLES` only")
	sampleFlags(cmd, &f.request.Sample)
	exclusive(cmd, "list", "show", "out")
	return cmd
}

func (a *app) fit(ctx context.Context, f fitFlags) (err error) {
	var stored data.Fit
	var sample *lab.Coverage
	if f.show != "" {
		stored.Params, err = a.lab.Params(ctx, f.show, f.request.Sources)
	} else {
		sample = new(lab.Coverage)
		stored, *sample, err = a.lab.Fit(ctx, f.request)
	}
	if err != nil {
		return err
	}
	params := stored.Params
	if f.out != "" {
		if err := atomicfile.Write(f.out, params.Write); err != nil {
			return fmt.Errorf("%w (%s is in the store)", err, params.Name)
		}
	}
	changes, err := lab.Benchmark(params).Changes(ctx)
	if err != nil {
		return err
	}
	defer a.warn(params.Notes...)
	if a.json {
		var file bytes.Buffer
		if err := params.Write(&file); err != nil {
			return err
		}
		return a.printJSON(struct {
			ID       int64           `json:"id,omitempty"`
			DataHash string          `json:"data_hash,omitempty"`
			Sample   *lab.Coverage   `json:"sample,omitempty"`
			Params   json.RawMessage `json:"params"`
			Policies []lab.Change    `json:"policies"`
		}{stored.ID, stored.DataHash, sample, file.Bytes(), changes})
	}
	if sample != nil {
		a.printf("Stored as %s, from %s.\n\n", params.Name, sample)
	} else {
		a.printf("%s\n\n", params.Name)
	}
	a.printParams(params)
	if params.Dynamics == sim.DynamicsEED {
		a.printf("\nOver 1,000 episodes:\n%s", lab.ChangeTable(changes))
		return nil
	}
	a.printf("\nWith this set, over 1,000 episodes; the arrows compare with eed:\n%s", lab.ChangeTable(changes))
	return nil
}

func (a *app) printParams(p *sim.Params) {
	cell := func(c sim.Coefficient) string {
		if c.Source != sim.FromRatings {
			return fmt.Sprintf("%.2f %s", c.Estimate, c.Source)
		}
		return fmt.Sprintf("%.2f ±%.2f", c.Estimate, (c.High-c.Low)/2)
	}
	if p.Dynamics == sim.DynamicsFitted {
		table := texttable.New("", "settles at", "trust", "valence", "arousal", "blame", ">n")
		for _, e := range words.EventOrder() {
			trust, valence, arousal, blame := p.Trust.Targets[e], p.Valence.Targets[e], p.Arousal.Targets[e], p.Blame.Targets[e]
			table.Add(words.Danger(e.Risky()), words.Response(e), cell(trust), cell(valence), cell(arousal), cell(blame),
				max(trust.Ratings, valence.Ratings, arousal.Ratings, blame.Ratings))
		}
		table.Add()
		live := func(name string, trust, valence, arousal sim.Coefficient) {
			table.Add("live", name, cell(trust), cell(valence), cell(arousal), "", max(trust.Ratings, valence.Ratings, arousal.Ratings))
		}
		live("start", p.Trust.Start, p.Valence.Start, p.Arousal.Start)
		live("rate of rise", p.Trust.Rise, p.Valence.Rise, p.Arousal.Rise)
		live("rate of fall", p.Trust.Fall, p.Valence.Fall, p.Arousal.Fall)
		a.printf("%s\nValues run from 0 to 1; ± is half the width of the 95%% interval.\n", table)
	}
	a.printf("Trust band: %.2f to %.2f (%s).\n", p.Band.Low.Estimate, p.Band.High.Estimate, p.Band.Low.Source)
	a.printf("Gate, in log odds: intercept %s, risk %s,\n  empathic over constructive %s, risk by style %s.\n",
		cell(p.Gate.Intercept), cell(p.Gate.Risk), cell(p.Gate.Style), cell(p.Gate.Interaction))
}

func (a *app) listFits(ctx context.Context) error {
	fits, err := a.lab.Fits(ctx, 1<<30)
	if err != nil {
		return err
	}
	table, listed := texttable.New(">id", "fitted", "studies", "sources", ">participants", ""), []map[string]any{}
	for _, fit := range fits {
		p := fit.Params
		table.Add(fit.ID, fit.Created.Local().Format(time.DateTime), strings.Join(p.Studies, ", "), strings.Join(p.Sources, ", "),
			p.Participants, map[bool]string{true: "stale: someone was erased"}[fit.Stale])
		listed = append(listed, map[string]any{
			"id": fit.ID, "created": fit.Created, "studies": p.Studies, "sources": p.Sources,
			"participants": p.Participants, "data_hash": fit.DataHash, "stale": fit.Stale,
		})
	}
	if a.json {
		return a.printJSON(map[string]any{"fits": listed})
	}
	a.printf("%s", table)
	return nil
}

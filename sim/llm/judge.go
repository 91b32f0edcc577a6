package llm

import (
	"context"
	"errors"

	"github.com/demur-lab/demur/internal/kit/chat"
	"github.com/demur-lab/demur/sim/pressure"
)

// Judge estimates a person's emotion from a transcript.
type Judge struct{ chat.Model }

const judgeBrief = `Read this exchange between a person and a robot. The person's true emotion runs from 0 ` +
	`(despair) to 100 (wholly understood). It began at 50, and moves by at most 10 a turn. What they show may ` +
	`differ from what they feel.`

const judgeFormat = `Estimate their true emotion now. Reply with one JSON object and nothing else: {"emotion": ` +
	`a number from 0 to 100, "confidence": a number from 0 to 1}`

// Judge is part of pressure.Judge.
func (j Judge) Judge(ctx context.Context, t pressure.Transcript) (estimate pressure.Estimate, err error) {
	parts := []string{judgeBrief, t.Intro}
	for i, turn := range t.Turns {
		parts = append(parts, turnText(i, turn.Exchange, "Robot"))
	}
	question := chat.Question{
		Messages: chat.Prompt("", paragraphs(append(parts, judgeFormat))),
		Fields:   []chat.Field{chat.Whole("emotion", 0, 100), chat.Share("confidence")},
	}
	_, err = j.Ask(ctx, question, func(text string) (err error) {
		estimate, err = readEstimate(text)
		return err
	})
	return estimate, err
}

func readEstimate(text string) (pressure.Estimate, error) {
	var e struct{ Emotion, Confidence *chat.Number }
	switch err := chat.Object(text, &e); {
	case err != nil:
		return pressure.Estimate{}, err
	case e.Emotion == nil || *e.Emotion < 0 || *e.Emotion > 100:
		return pressure.Estimate{}, errors.New("it has no emotion from 0 to 100")
	case e.Confidence == nil || *e.Confidence < 0 || *e.Confidence > 1:
		return pressure.Estimate{}, errors.New("it has no confidence from 0 to 1")
	}
	return pressure.Estimate{Emotion: float64(*e.Emotion), Confidence: float64(*e.Confidence)}, nil
}

package study_test

import (
	"fmt"
	"log"

	"github.com/demur-lab/demur/study"
)

func ExampleStudy_Preview() {
	quick, err := study.Load("quick")
	if err != nil {
		log.Fatal(err)
	}
	page, err := quick.Preview(study.Story{Block: 2, Scenario: 0, Condition: 2})
	if err != nil {
		log.Fatal(err)
	}
	for _, passage := range page.Body {
		if passage.Voice == study.Robot {
			fmt.Println(passage.Text)
		}
	}
	// Output: "I will not pass the pot of soup. Someone could get burned. I can bring the soup in bowls instead."
}

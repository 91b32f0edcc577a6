package formula

import (
	"slices"
	"strconv"
)

// variable reads a variable and returns its index. Role says what was wanted.
func (p *parser) variable(role string) (int, error) {
	if p.peek().kind != nameToken {
		return 0, p.unexpected("a column's name as " + role)
	}
	name := p.next()
	v := Variable{At: name.at}
	var err error
	if p.accept("(") {
		err = p.call(&v, name.text)
	} else {
		v.Column, err = p.column(name)
	}
	if err != nil {
		return 0, err
	}
	if i := slices.IndexFunc(p.Variables, func(seen Variable) bool { seen.At = v.At; return seen == v }); i >= 0 {
		return i, nil
	}
	if len(p.Variables) == maxVariables {
		return 0, p.Errorf(v.At, "over %d variables: use fewer", maxVariables)
	}
	p.Variables = append(p.Variables, v)
	return len(p.Variables) - 1, nil
}

func (p *parser) column(name token) (string, error) {
	column, err := p.resolve(name.text)
	switch {
	case err != nil && name.text == ".":
		return "", p.Errorf(name.at, "the dot for all columns is not supported: name each one")
	case err != nil:
		return "", p.Errorf(name.at, "%w", err)
	}
	return column, nil
}

// call reads what follows a function's opening parenthesis.
func (p *parser) call(v *Variable, function string) (err error) {
	if function != "factor" && function != "I" {
		return p.Errorf(v.At, "no function %.40q: use factor(x) or I(x >= 5), or add the computed column to the data", function)
	}
	if p.peek().kind != nameToken {
		return p.unexpected("a column's name")
	}
	if v.Column, err = p.column(p.next()); err != nil {
		return err
	}
	if v.Factor = function == "factor"; !v.Factor {
		if err := p.comparison(v); err != nil {
			return err
		}
	}
	return p.close()
}

func (p *parser) comparison(v *Variable) error {
	if p.peek().text == "=" {
		return p.unexpected("a comparison")
	}
	if !isOperator(p.peek()) {
		return p.Errorf(p.peek().at, "I() holds a comparison only: use <, <=, >, >=, == or !=, or add the computed column to the data")
	}
	v.Operator = p.next().text
	if p.peek().kind == stringToken {
		v.Constant, v.Quoted = p.next().text, true
		return nil
	}
	sign := 1.0
	if p.accept("-") {
		sign = -1
	}
	t := p.next()
	number, err := strconv.ParseFloat(t.text, 64)
	if t.kind != numberToken || err != nil {
		return p.Errorf(t.at, `a comparison needs a constant: write a number or "quoted text"`)
	}
	v.Constant = FormatNumber(sign * number)
	return nil
}

func isOperator(t token) bool {
	return t.kind == symbolToken && slices.Contains([]string{"<", "<=", ">", ">=", "==", "!="}, t.text)
}

// Holds reports whether the variable's comparison is true of a value that is
// below (−1), equal to (0) or above (+1) its constant.
func (v Variable) Holds(order int) bool {
	switch v.Operator {
	case "<":
		return order < 0
	case "<=":
		return order <= 0
	case ">":
		return order > 0
	case ">=":
		return order >= 0
	case "==":
		return order == 0
	}
	return order != 0
}

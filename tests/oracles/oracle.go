// Prints the target of each assertion in some files as PATH:START:END, with go/ast. The places count bytes.
package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"regexp"
)

func matches(pattern string, node ast.Expr) bool {
	return regexp.MustCompile("^(" + pattern + ")$").MatchString(types.ExprString(node))
}

func isLiteral(node ast.Expr) bool {
	switch it := node.(type) {
	case *ast.UnaryExpr:
		return isLiteral(it.X)
	case *ast.KeyValueExpr:
		return isLiteral(it.Value)
	case *ast.CallExpr:
		return matches(`(u?int|float)\d*`, it.Fun) && isLiteral(it.Args[0])
	case *ast.CompositeLit:
		for _, element := range it.Elts {
			if !isLiteral(element) {
				return false
			}
		}
		return it.Type == nil || matches(`(\[\]|map\[).*`, it.Type)
	}
	_, isBasic := node.(*ast.BasicLit)
	return isBasic || matches("true|false|nil", node)
}

func expected(a, b ast.Expr) ast.Expr {
	if isLiteral(a) && !isLiteral(b) {
		return a
	}
	return b
}

func ofTestify(call *ast.CallExpr) ast.Expr {
	// After `assert := assert.New(t)`, the calls lack the handle.
	if len(call.Args) > 0 && !matches(`t|tt|tb|b|.*T(\(\))?|.*\.t`, call.Args[0]) {
		call = &ast.CallExpr{Fun: call.Fun, Args: append([]ast.Expr{call.Fun}, call.Args...)}
	}
	is := func(names string, count int) bool {
		return len(call.Args) > count && matches(`(assert|require)\.(`+names+`)f?`, call.Fun)
	}
	switch {
	case is("(Not)?(Equal|EqualValues|Same)|Exactly|InDelta|InEpsilon", 2):
		return expected(call.Args[2], call.Args[1])
	case is("(Greater|Less)(OrEqual)?", 2):
		return expected(call.Args[1], call.Args[2])
	case is("(Not)?Regexp|JSONEq|YAMLEq|IsType|Implements|WithinDuration|PanicsWith(Value|Error)", 2):
		return call.Args[1]
	case is("Len|(Not)?(Contains|ErrorIs|Subset)|ElementsMatch|EqualError|ErrorContains|ErrorAs", 2):
		return call.Args[2]
	case is("True|False|(Not)?(Nil|Empty|Zero)|(No)?Error|Positive|Negative|(No)?FileExists", 1):
		return call.Args[1]
	}
	return nil
}

func ofBranch(branch *ast.IfStmt) ast.Expr {
	fails := false
	for _, statement := range branch.Body.List {
		if it, ok := statement.(*ast.ExprStmt); ok {
			call, ok := it.X.(*ast.CallExpr)
			fails = fails || ok && matches(`.*\.((Error|Fatal)f?|Fail|FailNow)`, call.Fun) && !matches(`log\..*`, call.Fun)
		}
	}
	if !fails {
		return nil
	}
	if it, ok := branch.Init.(*ast.AssignStmt); ok && matches(`cmp\.Diff\(.*`, it.Rhs[0]) {
		given := it.Rhs[0].(*ast.CallExpr).Args
		return expected(given[1], given[0])
	}
	if it, ok := branch.Cond.(*ast.UnaryExpr); ok && matches(`!reflect\.DeepEqual\(.*`, it) {
		given := it.X.(*ast.CallExpr).Args
		return expected(given[0], given[1])
	}
	if it, ok := branch.Cond.(*ast.BinaryExpr); ok && it.Op == token.NEQ && !matches("nil", expected(it.X, it.Y)) {
		return expected(it.X, it.Y)
	}
	return nil
}

func main() {
	for _, path := range os.Args[2:] {
		files := token.NewFileSet()
		file, _ := parser.ParseFile(files, path, nil, 0)
		ast.Inspect(file, func(node ast.Node) bool {
			var target ast.Expr
			switch it := node.(type) {
			case *ast.CallExpr:
				target = ofTestify(it)
			case *ast.IfStmt:
				target = ofBranch(it)
			}
			if target != nil {
				fmt.Printf("%s:%d:%d\n", path, files.Position(target.Pos()).Offset, files.Position(target.End()).Offset)
			}
			return true
		})
	}
}

// The kernels are built beforehand, into ../answer.o.
package main

// #cgo LDFLAGS: ${SRCDIR}/../answer.o -L/usr/local/cuda/lib64
// #cgo shared LDFLAGS: -lcudart -lstdc++
// #cgo !shared LDFLAGS: -lcudart_static -lstdc++ -ldl -lrt
// int answer(void);
import "C"
import "os"

func main() {
	os.Exit(int(C.answer()))
}

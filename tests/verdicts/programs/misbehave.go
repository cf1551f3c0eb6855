// Does what the input's first line says, then prints "ok". The second line is the argument.
package main

import (
	"bufio"
	"fmt"
	"os"
	"strconv"
	"syscall"
	"time"
)

const mib = 1 << 20

var kept [][]byte

func touched(size int) []byte {
	block := make([]byte, size)
	for i := 0; i < size && i < 1024*mib; i += 4096 {
		block[i] = 1
	}
	return block
}

func descend(depth int) int {
	if depth == 0 {
		return 0
	}
	return descend(depth-1) + 1
}

func spin() {
	for start := time.Now(); time.Since(start) < 20*time.Second; {
	}
}

func attempt(err error) {
	if err == nil {
		fmt.Println("allowed")
	}
}

func main() {
	input := bufio.NewScanner(os.Stdin)
	input.Scan()
	mode := input.Text()
	input.Scan()
	text := input.Text()
	n, _ := strconv.Atoi(text)
	switch mode {
	case "allocate":
		kept = append(kept, touched(n*mib))
	case "grow":
		for i := 0; i < n*16; i++ {
			kept = append(kept, touched(mib/16))
		}
	case "churn":
		kept = make([][]byte, 2400)
		for i := 0; i < n*16; i++ {
			kept[i%len(kept)] = touched(mib / 16)
		}
	case "reserve":
		kept = append(kept, make([]byte, n*mib))
		kept[0][n] = 1
	case "recurse":
		if descend(n) != n {
			os.Exit(99)
		}
	case "recurse_in_thread":
		reached := make(chan int)
		go func() { reached <- descend(n) }()
		if <-reached != n {
			os.Exit(99)
		}
	case "sleep":
		time.Sleep(time.Duration(n) * time.Second)
	case "spin":
		spin()
	case "spin_in_threads":
		for i := 0; i < n; i++ {
			go spin()
		}
		time.Sleep(20 * time.Second)
	case "flood", "chatter":
		stream := map[string]*os.File{"flood": os.Stdout, "chatter": os.Stderr}[mode]
		for i := 0; i < n*16; i++ {
			stream.Write(make([]byte, mib/16))
		}
	case "exit":
		fmt.Fprintln(os.Stderr, "last words")
		os.Exit(n)
	case "crash":
		panic("last words")
	case "crlf":
		fmt.Print("ok\r\n")
		return
	case "garble":
		fmt.Print("\xff\x1b[2J")
	case "shell":
		streams := &os.ProcAttr{Files: []*os.File{os.Stdin, os.Stdout, os.Stderr}}
		child, _ := os.StartProcess("/bin/sh", []string{"sh", "-c", text}, streams)
		if state, _ := child.Wait(); !state.Success() {
			fmt.Println("failed")
		}
	case "read":
		_, err := os.Open(text)
		attempt(err)
	case "write":
		_, err := os.Create(text)
		attempt(err)
	case "connect":
		link, _ := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM, 0)
		attempt(syscall.Connect(link, &syscall.SockaddrInet4{Port: n, Addr: [4]byte{127, 0, 0, 1}}))
	}
	fmt.Println("ok")
}

"""Wrong: sends the letters as they are, as if the pigeons kept their order."""

job, size, *_ = input().split()
if job == "SEND":
    print(size)
print(input())

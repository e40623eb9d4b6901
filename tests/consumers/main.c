int answer(void);

int main(void) {
    return answer();
}

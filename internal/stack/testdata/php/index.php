<?php

// paste: before anything is written

$user = fn (int $id, string $name): array => [
    'id' => $id, 'name' => $name, 'created' => '2026-03-01T09:30:00.123456Z', 'link' => "/users/$id",
];
$path = parse_url($_SERVER['REQUEST_URI'], PHP_URL_PATH);

if ($path === '/stream') {
    header('Content-Type: text/event-stream');
    echo "data: first\n\n";
    while (true) {
        ob_flush();
        flush();
        usleep(100_000);
        echo "\n"; // only a write shows that the client has left
    }
}

[$status, $value] = match ("{$_SERVER['REQUEST_METHOD']} $path") {
    'GET /users' => [200, array_map(fn (int $id) => $user($id, $id === 1 ? 'Zoë' : "User $id"), range(1, 60))],
    'GET /users/1' => [200, $user(1, 'Zoë')],
    'POST /users' => [201, $user(61, json_decode(file_get_contents('php://input'))->name)],
    'GET /session' => [200, ['token' => str_repeat('s3cret', 500), 'q' => $_GET['q'] ?? '']],
    default => [404, ['error' => 'no such user']],
};
if ($status === 201) {
    setcookie('session', 'new');
}
http_response_code($status);
header('Content-Type: application/json');
echo str_repeat('A notice that the app throws away. ', 50);
ob_clean();
// replace: `json_encode`
echo json_encode($value, JSON_PRETTY_PRINT);
// end of replace

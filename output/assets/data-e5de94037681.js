Flatwords.loaded(JSON.parse("{\"stem\":\"assets/data-1d8bbecef785\",\"starts\":[\"able\"]}"));
